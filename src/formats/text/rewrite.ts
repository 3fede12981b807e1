import type { ByteSource, Host } from '../../trace/byte-source';
import { bytesOf } from './scan';

const BATCH_CHARACTERS = 1 << 18;

/** Untidy text is tidied into a copy before it is read, so that clean text pays nothing for it. */
export function sourceOfPieces(pieces: Iterable<string>, host: Host): ByteSource {
  const spill = host.spill();
  let batch = '';
  for (const piece of pieces) {
    batch += piece;
    if (batch.length < BATCH_CHARACTERS) continue;
    spill.write(bytesOf(batch));
    batch = '';
  }
  spill.write(bytesOf(batch));
  return spill.finish();
}
