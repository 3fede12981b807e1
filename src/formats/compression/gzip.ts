import { Gunzip, gzipSync } from 'fflate';
import { InputError } from '../../base/input-error';
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import { viewOf } from '../magic';
import type { Decompress } from './codec';
import { crc32 } from './crc32';
import { flateCode, pushAll } from './deflate';

const TRAILER_BYTES = 8;
const MAX_PADDING_BYTES = 1 << 21;

const damaged = () => new InputError('The gzip data is damaged. Copy the file again.');

/** Like gzip itself, allows zeros after the last trailer: tar adds them when it writes to a pipe. */
function endsInPadding(source: ByteSource, sum: number): boolean {
  const bytes = source.read(Math.max(source.size - MAX_PADDING_BYTES, 0), MAX_PADDING_BYTES);
  const view = viewOf(bytes);
  const last = bytes.findLastIndex((byte) => byte !== 0);
  for (let at = Math.max(last - TRAILER_BYTES + 1, 0); at <= last; at++) {
    if (at + TRAILER_BYTES <= bytes.length && view.getUint32(at, true) === sum) return sum !== 0;
  }
  return false;
}

export const decompress: Decompress = (pieces, write, file) => {
  const source = cachedSource(file);
  let sum = 0;
  let checkedUpTo = 0;
  const gunzip = new Gunzip();
  gunzip.onmember = (offset) => {
    if (offset > source.size) return;
    if (viewOf(source.read(offset - TRAILER_BYTES, 4)).getUint32(0, true) !== sum) throw damaged();
    [sum, checkedUpTo] = [0, offset];
  };
  try {
    pushAll(pieces, gunzip, (bytes) => {
      sum = crc32(bytes, sum);
      write(bytes);
    });
  } catch (error) {
    if (flateCode(error) === undefined) throw error;
    if (endsInPadding(file, sum)) return true;
    throw damaged();
  }
  // fflate tells where a member ends only when another begins, so one more is offered.
  gunzip.ondata = () => {};
  try {
    gunzip.push(gzipSync(new Uint8Array(0)));
  } catch (error) {
    if (flateCode(error) === undefined) throw error;
  }
  return checkedUpTo === source.size || endsInPadding(file, sum);
};
