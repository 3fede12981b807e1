/** A member has one checksum, at its end, so damage cannot be placed within it and costs all of it. */
import { cachedSource } from '../../trace/byte-source';
import { findMagic, isPadding, Output, piecesOf, type Decompress } from './codec';
import { inflateStream } from './deflate';

const MAGIC = '\x1f\x8b\x08';

export const decompress: Decompress = (_, write, file, discard) => {
  const source = cachedSource(file);
  const output = new Output(write, discard);
  for (let offset = 0, isSearching = false; !isPadding(source, offset);) {
    const start = output.size;
    const { state, packedBytes } = inflateStream('gzip', piecesOf(source, offset), output.write);
    // After damage, what looks like a member may be chance, and proves itself only by its checksum.
    if (state === 'cut' && !isSearching) return false;
    isSearching = state !== 'whole';
    if (isSearching) output.discardFrom(start);
    offset = isSearching ? findMagic(source, MAGIC, offset + packedBytes) : offset + packedBytes;
  }
  return true;
};
