import type { ByteSource } from '../../trace/byte-source';

export type Write = (bytes: Uint8Array) => void;

/**
 * Unpacks `pieces`, which are all of `source` in order.
 * Returns false if the data was cut short; damage throws InputError.
 */
export type Decompress = (
  pieces: IterableIterator<Uint8Array>,
  write: Write,
  source: ByteSource,
) => boolean | Promise<boolean>;

const READ_BYTES = 1 << 20;
/** Deflate expands up to a thousandfold, and a piece's output is held in memory at once. */
const PIECE_BYTES = 1 << 16;

/** `onTaken` hears how many bytes have been handed out. */
export function* piecesOf(
  source: ByteSource,
  onTaken?: (bytes: number) => void,
): Generator<Uint8Array, void> {
  for (let offset = 0; offset < source.size; offset += READ_BYTES) {
    const chunk = source.read(offset, READ_BYTES);
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      const piece = chunk.subarray(at, at + PIECE_BYTES);
      onTaken?.(offset + at + piece.length);
      yield piece;
    }
  }
}

export function streamOf(pieces: Iterator<Uint8Array, void>): ReadableStream<Uint8Array> {
  return new ReadableStream({
    pull(controller) {
      const piece = pieces.next();
      if (piece.done) controller.close();
      else controller.enqueue(piece.value);
    },
  });
}

/** Safari's streams cannot be iterated. */
export async function* chunksOf<T>(stream: ReadableStream<T>): AsyncGenerator<T, void> {
  const reader = stream.getReader();
  for (let next; !(next = await reader.read()).done;) yield next.value;
}
