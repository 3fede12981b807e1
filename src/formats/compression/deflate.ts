import { FlateErrorCode, Inflate, Unzlib } from 'fflate';
import { InputError } from '../../base/input-error';
import type { Decompress, Write } from './codec';

/** fflate's own errors carry a number; the system's carry a string. */
export function flateCode(error: unknown): number | undefined {
  const { code } = error as { code?: unknown };
  return typeof code === 'number' ? code : undefined;
}

/** Sound data yields something from nearly every piece. */
const MAX_IDLE_PIECES = 16;

const damaged = () => new InputError('The compressed data is damaged. Copy the file again.');

/** fflate keeps the input that it cannot use, and copies all of it at each push, so that must end. */
export function pushAll(
  pieces: Iterable<Uint8Array>,
  decoder: Pick<Inflate, 'ondata' | 'push'>,
  write: Write,
): void {
  let idlePieces = 0;
  decoder.ondata = (bytes) => {
    if (bytes.length === 0) return;
    idlePieces = 0;
    write(bytes);
  };
  for (const piece of pieces) {
    if (++idlePieces > MAX_IDLE_PIECES) throw damaged();
    decoder.push(piece);
  }
}

const decompressWith =
  (Decoder: typeof Inflate | typeof Unzlib): Decompress =>
  (pieces, write) => {
    const decoder = new Decoder();
    try {
      pushAll(pieces, decoder, write);
      decoder.push(new Uint8Array(0), true);
      return true;
    } catch (error) {
      if (flateCode(error) === undefined) throw error;
      if (flateCode(error) === FlateErrorCode.UnexpectedEOF) return false;
      throw damaged();
    }
  };

export const inflate = decompressWith(Inflate);
export const unzlib = decompressWith(Unzlib);
