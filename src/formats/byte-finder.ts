import type { ByteSource } from '../trace/byte-source';
import type { Sieve } from '../trace/event-type';
import { BEST_BLOCK_BYTES, ReadAhead } from './read-ahead';

/** No event is longer, so each lies in two cells at most. */
const CELL_BYTES = 1 << 16;
/** In a browser, each jump in a file costs as much as reading a megabyte. */
const CELLS_READ = 256;
const KEPT_SIEVES = 16;
const Cell = { Unread: 0, Lacks: 1, Holds: 2 } as const;

const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);

const bothCases = (byte: number) => (byte >= 97 && byte <= 122 ? [byte, byte - 32] : [byte]);

/** Gives where the first match starts, or -1. */
type Searcher = (bytes: Uint8Array, from: number) => number;

/** Marks each pair of bytes that starts among a needle's first `stride`. */
function pairsOf(needles: number[][], stride: number): Uint8Array {
  const pairs = new Uint8Array(1 << 16);
  for (const needle of needles) {
    for (let at = 0; at < stride; at++) {
      for (const one of bothCases(needle[at]))
        for (const two of bothCases(needle[at + 1])) pairs[(one << 8) | two] = 1;
    }
  }
  return pairs;
}

/** For needles of two bytes or more. It looks only at every few bytes, which no needle fits between. */
function stridingSearcher(needles: number[][]): Searcher {
  const stride = Math.min(...needles.map(({ length }) => length)) - 1;
  const pairs = pairsOf(needles, stride);
  const startsAt = (bytes: Uint8Array, start: number) => {
    for (const needle of needles) {
      let same = 0;
      while (same < needle.length && LOWER_CASE[bytes[start + same]] === needle[same]) same++;
      if (same === needle.length) return true;
    }
    return false;
  };
  return (bytes, from) => {
    const last = bytes.length - 1;
    for (let at = from + stride - 1; at < last; at += stride) {
      if (pairs[(bytes[at] << 8) | bytes[at + 1]] === 0) continue;
      for (let start = at - stride + 1; start <= at; start++)
        if (startsAt(bytes, start)) return start;
    }
    return -1;
  };
}

/** Between them they find the texts, in either case. */
function searchersOf(texts: string[]): Searcher[] {
  const all = texts.map((text) => Array.from(text, (letter) => letter.charCodeAt(0)));
  const letters = all.filter(({ length }) => length === 1).flatMap(([byte]) => bothCases(byte));
  const words = all.filter(({ length }) => length > 1);
  return [
    ...letters.map(
      (byte): Searcher =>
        (bytes, from) =>
          bytes.indexOf(byte, from),
    ),
    ...(words.length > 0 ? [stridingSearcher(words)] : []),
  ];
}

/** Finds ASCII text in a file's own bytes, which is far quicker than decoding each event. */
export class ByteFinder {
  /** All types of event share one pass over the file. */
  private readonly sieves = new Map<string, Sieve>();
  private scans = Promise.resolve();

  constructor(private readonly source: ByteSource) {}

  /** For the events that hold any of the needles, which are in lower case. */
  sieveFor(...needles: string[]): Sieve {
    const key = needles.join(' ');
    if (this.sieves.size > KEPT_SIEVES) this.sieves.clear();
    const sieve = this.sieves.get(key) ?? this.newSieve(needles);
    this.sieves.set(key, sieve);
    return sieve;
  }

  private newSieve(needles: string[]): Sieve {
    const { source } = this;
    const searchers = searchersOf(needles);
    const overlap = Math.max(...needles.map((needle) => needle.length));
    const cells = new Uint8Array(Math.ceil(source.size / CELL_BYTES) + 1);
    const scanAround = async (cell: number) => {
      const first = cell - (cell % CELLS_READ);
      const start = first * CELL_BYTES;
      const end = Math.min(start + CELLS_READ * CELL_BYTES + overlap, source.size);
      const blocks = new ReadAhead(source, { start, end, size: BEST_BLOCK_BYTES });
      const found = new Uint8Array(CELLS_READ).fill(Cell.Lacks);
      for (let offset = start; offset < end;) {
        const bytes = await blocks.from(offset, 2 * overlap);
        for (const find of searchers)
          for (let at = find(bytes, 0); at >= 0;) {
            const holder = Math.floor((offset + at) / CELL_BYTES);
            found[holder - first] = Cell.Holds;
            at = find(bytes, (holder + 1) * CELL_BYTES - offset);
          }
        const isLast = offset + bytes.length >= end || bytes.length <= overlap;
        offset = isLast ? end : offset + bytes.length - overlap;
      }
      cells.set(found.subarray(0, cells.length - first), first);
    };
    // One scan at a time, since a source may lend all of them the same buffer.
    const scan = (cell: number) =>
      (this.scans = this.scans.then(() =>
        cells[cell] === Cell.Unread ? scanAround(cell) : undefined,
      ));
    const holds = (cell: number) =>
      cells[cell] === Cell.Unread ? scan(cell) : cells[cell] === Cell.Holds;
    return (offset) => {
      const cell = Math.floor(offset / CELL_BYTES);
      return holds(cell) || holds(cell + 1);
    };
  }
}
