import { sourceOfBytes } from '../../trace/byte-source';
import { Lines } from '../text/lines';
import { peekAsUtf8 } from '../text/utf16';
import { headingOf, withoutNuls } from './heading';

/** A prompt, warnings and -v's messages may come first. */
const LINES_TO_TRY = 200;

export function probe(head: Uint8Array): boolean {
  const line = new Lines(peekAsUtf8(head, sourceOfBytes(head)));
  while (line.number < LINES_TO_TRY && line.next()) {
    if (headingOf(withoutNuls(line.text))) return true;
  }
  return false;
}
