import { sourceOfBytes } from '../../trace/byte-source';
import { Lines } from '../text/lines';
import { peekAsUtf8 } from '../text/utf16';

/** bpftrace may print warnings first. */
const LINES_TO_TRY = 100;
const SIGN = /^(# lock-owner \d+$|(begin|end)\s+ns=\d+\s+cpu=\d+\s+tid=)/;

export function probe(head: Uint8Array): boolean {
  const line = new Lines(peekAsUtf8(head, sourceOfBytes(head)));
  while (line.number < LINES_TO_TRY && line.next()) if (SIGN.test(line.text)) return true;
  return false;
}
