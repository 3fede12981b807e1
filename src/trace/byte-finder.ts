import type { ByteSource } from './byte-source';

/** Passes the offset of every event that may hold a text, and fails most others without decoding them. */
export type Sieve = (offset: number) => boolean;

/** No event is longer, so each lies in two cells at most. */
const CELL_BYTES = 1 << 16;
const CELLS_READ = 16;
const KEPT_SIEVES = 16;
const Cell = { Unread: 0, Lacks: 1, Holds: 2 } as const;

const LOWER_CASE = Uint8Array.from({ length: 256 }, (_, byte) =>
  byte >= 65 && byte <= 90 ? byte + 32 : byte,
);

const bothCases = (byte: number) => (byte >= 97 && byte <= 122 ? [byte, byte - 32] : [byte]);

/** How far Horspool's search may move its window, by the last two bytes in it. One is too often in a needle. */
function stepsFor(needles: number[][], window: number): Uint8Array {
  const steps = new Uint8Array(1 << 16).fill(window);
  const anyByte = Array.from(LOWER_CASE.keys());
  for (let at = 0; at < window; at++) {
    for (const needle of needles) {
      for (const one of at === 0 ? anyByte : bothCases(needle[at - 1]))
        for (const two of bothCases(needle[at])) steps[(one << 8) | two] = window - 1 - at;
    }
  }
  return steps;
}

/** Tells whether any of the needles, in either case, starts between `from` and `to`. */
function searcherOf(texts: string[]) {
  const all = texts.map((text) => Array.from(text, (letter) => letter.charCodeAt(0)));
  const singles = all.filter(({ length }) => length === 1).flatMap(([byte]) => bothCases(byte));
  const needles = all.filter(({ length }) => length > 1);
  const window = Math.min(...needles.map(({ length }) => length), 255);
  const steps = stepsFor(needles, window);
  const startsAt = (bytes: Uint8Array, start: number) =>
    needles.some((needle) => needle.every((byte, at) => LOWER_CASE[bytes[start + at]] === byte));
  return (bytes: Uint8Array, from: number, to: number): boolean => {
    if (singles.some((byte) => bytes.subarray(from, to).includes(byte))) return true;
    const end = Math.min(to + window - 1, bytes.length);
    for (let last = from + window - 1; last < end;) {
      const step = steps[(bytes[last - 1] << 8) | bytes[last]];
      if (step === 0 && startsAt(bytes, last - window + 1)) return true;
      last += step || 1;
    }
    return false;
  };
}

/** Finds ASCII text in a file's own bytes, which is far quicker than decoding each event. */
export class ByteFinder {
  /** All types of event share one pass over the file. */
  private readonly sieves = new Map<string, Sieve>();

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
    const holdsNeedle = searcherOf(needles);
    const overlap = Math.max(...needles.map((needle) => needle.length));
    const cells = new Uint8Array(Math.ceil(this.source.size / CELL_BYTES) + CELLS_READ);
    const scan = (cell: number) => {
      const first = cell - (cell % CELLS_READ);
      const bytes = this.source.borrow(first * CELL_BYTES, CELLS_READ * CELL_BYTES + overlap);
      for (let at = 0; at < CELLS_READ; at++) {
        const holds = holdsNeedle(bytes, at * CELL_BYTES, (at + 1) * CELL_BYTES);
        cells[first + at] = holds ? Cell.Holds : Cell.Lacks;
      }
      return cells[cell];
    };
    const holds = (cell: number) => (cells[cell] || scan(cell)) === Cell.Holds;
    return (offset) => {
      const cell = Math.floor(offset / CELL_BYTES);
      return holds(cell) || ((cell + 1) * CELL_BYTES < this.source.size && holds(cell + 1));
    };
  }
}
