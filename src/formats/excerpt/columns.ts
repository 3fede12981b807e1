/** Nothing in a stored column is trusted: each is checked for its length and its range as it is taken. */
import { check } from './container';
import type { Named } from './contents';

export const [MIN_INT, INT_LIMIT] = [-(2 ** 31), 2 ** 31];
const MAX_TIME = 2 ** 62;

/** Whole numbers from `least` up to, but without, `limit`. */
export function ints(column: Float64Array, count: number, least: number, limit: number) {
  check(column.length === count, 'its columns differ in length');
  const numbers = new Int32Array(column);
  check(
    numbers.every((number, at) => number === column[at] && number >= least && number < limit),
    'a number is out of range',
  );
  return numbers;
}

export function times(column: Float64Array, count: number): Float64Array {
  check(column.length === count, 'its columns differ in length');
  check(
    column.every((ns) => Math.abs(ns) <= MAX_TIME),
    'a time is out of range',
  );
  return column;
}

/** As indexes into today's `keys`. */
export function enums({ names, values }: Named, count: number, keys: readonly string[]) {
  const indexes = names.map((name) => keys.indexOf(name));
  const numbers = ints(values, count, 0, names.length).map((value) => indexes[value]);
  check(!numbers.includes(-1), 'a name is unknown');
  return numbers;
}

/** Where each of `count` lists starts, and where the last ends. */
export function boundsOf(sizes: Float64Array, count: number, least: number, total: number) {
  const bounds = new Uint32Array(count + 1);
  let end = 0;
  ints(sizes, count, least, INT_LIMIT).forEach((size, at) => (bounds[at + 1] = end += size));
  check(end === total, 'its columns differ in length');
  return bounds;
}

export function checkRising(values: ArrayLike<number>, from: number, to: number): void {
  for (let at = from + 1; at < to; at++) check(values[at] >= values[at - 1], 'a time runs back');
}
