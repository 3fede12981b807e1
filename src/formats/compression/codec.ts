import { InputError } from '../../base/input-error';
import type { ByteSource } from '../../trace/byte-source';
import { hasMagic } from '../magic';

export type Write = (bytes: Uint8Array) => void;

/** The data is damaged, as opposed to past a limit or of a kind that is not read. */
export class DamagedData extends InputError {}

/**
 * A damaged block stood where the output's bytes `from` to `to` are, and those must not be used.
 * They may be none, and lie anywhere in what was written so far.
 */
export type Discard = (from: number, to: number) => void;

export const refuseDamage: Discard = () => {
  throw new DamagedData('The compressed data is damaged. Copy the file again.');
};

/**
 * Unpacks `pieces`, which are all of `source` in order. Returns false if the data was cut short.
 * A codec that can go on after damage calls `discard`; the others throw DamagedData.
 */
export type Decompress = (
  pieces: IterableIterator<Uint8Array>,
  write: Write,
  source: ByteSource,
  discard: Discard,
) => boolean | Promise<boolean>;

const READ_BYTES = 1 << 20;
/** Deflate expands up to a thousandfold, and a piece's output is held in memory at once. */
const PIECE_BYTES = 1 << 16;

export function* piecesOf(source: ByteSource, start = 0): Generator<Uint8Array, void> {
  // The first read is short, since the caller may want only one of many small members.
  for (let offset = start, length = PIECE_BYTES; offset < source.size;) {
    const chunk = source.read(offset, length);
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      yield chunk.subarray(at, at + PIECE_BYTES);
    }
    offset += length;
    length = Math.min(2 * length, READ_BYTES);
  }
}

/** Where `magic` next stands, from `start` on; the source's size if nowhere. */
export function findMagic(source: ByteSource, magic: string, start: number): number {
  const first = magic.charCodeAt(0);
  for (let offset = start; offset < source.size; offset += PIECE_BYTES) {
    const bytes = source.read(offset, PIECE_BYTES + magic.length - 1);
    for (let at = -1; (at = bytes.indexOf(first, at + 1)) >= 0;) {
      if (hasMagic(bytes, magic, at)) return offset + at;
    }
  }
  return source.size;
}

/** Whether only zeros follow: tar adds them when it writes to a pipe. */
export function isPadding(source: ByteSource, start: number): boolean {
  for (const piece of piecesOf(source, start)) if (piece.some(Boolean)) return false;
  return true;
}

/** Counts a codec's output, so that it can take a part back. */
export class Output {
  size = 0;

  constructor(
    private readonly onWrite: Write,
    private readonly onDiscard: Discard,
  ) {}

  readonly write: Write = (bytes) => {
    this.size += bytes.length;
    this.onWrite(bytes);
  };

  discardFrom(offset: number): void {
    this.onDiscard(offset, this.size);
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
