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

/** The fewer than 16 bytes from `at` to `end`. */
function tailOf(at: i32, end: i32): v128 {
  const places = i8x16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
  return v128.and(v128.load(at), i8x16.lt_s(places, i8x16.splat(i8(end - at))));
}

/** The piece with this key, or 0. */
export function find(tag: i32, start: i32, end: i32): i32 {
  const head = headOf(tag, end - start);
  const whole = (end - start) & ~15;
  const tail = tailOf(start + whole, end);
  let lanes = tail;
  for (let at = 0; at < whole; at += 16)
    lanes = i32x4.add(i32x4.mul(lanes, i32x4.splat(i32(GOLDEN_RATIO))), v128.load(start + at));
  const hash = (i64x2.extract_lane(lanes, 0) + head) * GOLDEN_RATIO + i64x2.extract_lane(lanes, 1);
  const home = i32((u64(hash ^ (hash >>> 29)) * GOLDEN_RATIO) >> u64(64 - INDEX_BITS));
  for (let probe = 0; probe < MAX_PROBES; probe++) {
    const slot = INDEX + 4 * ((home + probe) & ((1 << INDEX_BITS) - 1));
    const piece = load<i32>(slot);
    if (piece !== 0 && load<u64>(piece, HEAD) === head) {
      let difference = v128.xor(v128.load(piece + whole, KEY), tail);
      for (let at = 0; at < whole; at += 16)
        difference = v128.or(
          difference,
          v128.xor(v128.load(piece + at, KEY), v128.load(start + at)),
        );
      if (!v128.any_true(difference)) return piece;
    }
    entry = slot;
    if (piece === 0) break;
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
  const whole = (end - start) & ~15;
  store<i32>(entry, free);
  store<u64>(free, headOf(tag, end - start), HEAD);
  store<i32>(free, nextTag, NEXT_TAG);
  store<i32>(free, 4 * valueCount, VALUE_BYTES);
  memory.copy(free + KEY, start, whole);
  v128.store(free + whole, tailOf(start + whole, end), KEY);
  memory.copy(valuesOf(free), VALUES + 4 * first, 4 * valueCount);
  free = (valuesOf(free) + 4 * valueCount + 15) & ~15;
  count++;
}

function valuesOf(piece: i32): i32 {
  return piece + KEY + (load<i32>(piece, HEAD) & ~15) + 16;
}

export function nextTagOf(piece: i32): i32 {
  return load<i32>(piece, NEXT_TAG);
}

/** Appends the piece's values, and returns where they end. */
export function copyValues(piece: i32, to: i32): i32 {
  const from = valuesOf(piece);
  const bytes = load<i32>(piece, VALUE_BYTES);
  v128.store(to, v128.load(from));
  v128.store(to, v128.load(from, 16), 16);
  if (bytes > 32) memory.copy(to, from, bytes);
  return to + bytes;
}
