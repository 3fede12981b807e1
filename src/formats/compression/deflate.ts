import { Z_BUF_ERROR, Z_NO_FLUSH, Z_OK, Z_STREAM_END } from 'pako';
import { zlibInflate, zlibInflateInit2, ZStream } from 'pako';
import { DamagedData, type Write } from './codec';

/** zlib's `windowBits` also chooses the wrapper, whose checksum it verifies. */
const WINDOW_BITS = { none: -15, zlib: 15, gzip: 31 };
const OUTPUT_BYTES = 1 << 16;

export interface StreamEnd {
  state: 'whole' | 'cut' | 'damaged';
  /** How much of the input was taken. */
  packedBytes: number;
}

/** Unpacks one stream, and leaves what follows it. */
export function inflateStream(
  wrapper: keyof typeof WINDOW_BITS,
  pieces: Iterable<Uint8Array>,
  write: Write,
): StreamEnd {
  const stream = new ZStream();
  zlibInflateInit2(stream, WINDOW_BITS[wrapper]);
  stream.output = new Uint8Array(OUTPUT_BYTES);
  let offered = 0;
  for (const piece of pieces) {
    Object.assign(stream, { input: piece, next_in: 0, avail_in: piece.length });
    offered += piece.length;
    do {
      Object.assign(stream, { next_out: 0, avail_out: OUTPUT_BYTES });
      const status = zlibInflate(stream, Z_NO_FLUSH);
      if (stream.next_out > 0) write(stream.output.slice(0, stream.next_out));
      if (status !== Z_OK && status !== Z_BUF_ERROR) {
        const state = status === Z_STREAM_END ? 'whole' : 'damaged';
        return { state, packedBytes: offered - stream.avail_in };
      }
    } while (stream.avail_out === 0);
  }
  return { state: 'cut', packedBytes: offered };
}

const decompressWith =
  (wrapper: keyof typeof WINDOW_BITS) => (pieces: Iterable<Uint8Array>, write: Write) => {
    const { state } = inflateStream(wrapper, pieces, write);
    if (state !== 'damaged') return state === 'whole';
    throw new DamagedData('The compressed data is damaged. Copy the file again.');
  };

export const inflate = decompressWith('none');
export const unzlib = decompressWith('zlib');
