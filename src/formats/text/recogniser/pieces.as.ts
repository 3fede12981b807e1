/** A hash table from a tag and a run of bytes to some words. It forgets all when it is full. */
import { INDEX, INDEX_BITS, MEMORY_BYTES, PIECES, VALUES } from './layout';

const MAX_KEY_BYTES = 256;
const MAX_PIECE_BYTES = 512;
const MAX_PIECES = 1 << (INDEX_BITS - 1);
/** Bounds the search among keys that collide. */
const MAX_PROBES = 16;
const GOLDEN_RATIO = (u64(0x9e3779b9) << 32) | 0x7f4a7c15;

/** Offsets in a piece. Its values follow its key. */
const HEAD = 0;
const NEXT_TAG = 8;
const VALUE_BYTES = 12;
const KEY = 16;

let free: i32 = PIECES;
let count = 0;
/** The entry of the index at which the last search ended. */
let entry = 0;

function forget(): void {
  memory.fill(INDEX, 0, 4 << INDEX_BITS);
  free = PIECES;
  count = 0;
}

function headOf(tag: i32, length: i32): u64 {
  return (u64(tag) << 32) | u64(length);
}

/** The up to 8 bytes from `at` to `end`. */
function tailOf(at: i32, end: i32): u64 {
  return load<u64>(at) & ((u64(1) << u64(8 * (end - at))) - 1);
}

/** The piece with this key, or 0. */
export function find(tag: i32, start: i32, end: i32): i32 {
  const head = headOf(tag, end - start);
  const whole = (end - start) & ~7;
  const tail = tailOf(start + whole, end);
  let hash = head ^ tail;
  for (let at = 0; at < whole; at += 8) hash = rotl<u64>(hash, 13) * 5 + load<u64>(start + at);
  const home = i32(((hash ^ (hash >> 29)) * GOLDEN_RATIO) >> u64(64 - INDEX_BITS));
  for (let probe = 0; probe < MAX_PROBES; probe++) {
    entry = INDEX + 4 * ((home + probe) & ((1 << INDEX_BITS) - 1));
    const piece = load<i32>(entry);
    if (piece === 0) break;
    if (load<u64>(piece, HEAD) !== head) continue;
    let difference = load<u64>(piece + whole, KEY) ^ tail;
    for (let at = 0; at < whole; at += 8)
      difference |= load<u64>(piece + at, KEY) ^ load<u64>(start + at);
    if (difference === 0) return piece;
  }
  return 0;
}

/** Stores `valueCount` words of VALUES from `first` on, and the tag of the piece that must follow. */
export function learn(
  tag: i32,
  start: i32,
  end: i32,
  first: i32,
  valueCount: i32,
  nextTag: i32,
): void {
  if (end - start > MAX_KEY_BYTES) return;
  if (count === MAX_PIECES || free + MAX_PIECE_BYTES > MEMORY_BYTES) forget();
  if (find(tag, start, end) !== 0) return;
  const whole = (end - start) & ~7;
  store<i32>(entry, free);
  store<u64>(free, headOf(tag, end - start), HEAD);
  store<i32>(free, nextTag, NEXT_TAG);
  store<i32>(free, 4 * valueCount, VALUE_BYTES);
  memory.copy(free + KEY, start, whole);
  store<u64>(free + whole, tailOf(start + whole, end), KEY);
  memory.copy(valuesOf(free), VALUES + 4 * first, 4 * valueCount);
  free = (valuesOf(free) + 4 * valueCount + 7) & ~7;
  count++;
}

function valuesOf(piece: i32): i32 {
  return piece + KEY + (load<i32>(piece, HEAD) & ~7) + 8;
}

export function nextTagOf(piece: i32): i32 {
  return load<i32>(piece, NEXT_TAG);
}

/** Appends the piece's values, and returns where they end. */
export function copyValues(piece: i32, to: i32): i32 {
  const from = valuesOf(piece);
  const bytes = load<i32>(piece, VALUE_BYTES);
  for (let at = 0; at < bytes; at += 32) {
    store<u64>(to + at, load<u64>(from + at));
    store<u64>(to + at, load<u64>(from + at, 8), 8);
    store<u64>(to + at, load<u64>(from + at, 16), 16);
    store<u64>(to + at, load<u64>(from + at, 24), 24);
  }
  return to + bytes;
}
