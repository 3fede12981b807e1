/**
 * Cuts lines into `COLUMNS`, a time, `: EVENT:` and a body, and looks each piece up. It knows no more
 * of their grammar than that. There is no SIMD, since V8 refuses it on the CPU that QEMU shows by default.
 */
import { Cut, CUTS, EVENT_TAG, Line, LINES, LINES_BYTES } from './layout';
import { copyValues, find, nextTagOf } from './pieces.as';

export { learn } from './pieces.as';

const ONES = u64.MAX_VALUE / 255;
const NEWLINE = 10;
const RETURN = 13;
const SPACE = 32;
const DOT = 46;
const ZERO = 48;
const COLON = 58;
const GREATER = 62;
/** A task's name, which may hold a colon, is padded to this width. */
const NAME_WIDTH = 16;
const NS_DIGITS = 9;
const MAX_WHOLE_DIGITS = 11;
/** Room for any line's values, and for what `copyValues` writes past them. */
const MAX_LINE_BYTES = 256;

/** The first byte that is below `limit` once `flipped` is taken out of it, or `end`. */
function findBelow(at: i32, end: i32, flipped: u64, limit: u64): i32 {
  for (; at < end; at += 8) {
    const word = load<u64>(at) ^ (flipped * ONES);
    const marks = (word - limit * ONES) & ~word & (ONES << 7);
    if (marks !== 0) return min<i32>(at + (i32(ctz<u64>(marks)) >> 3), end);
  }
  return end;
}

function findLineEnd(at: i32, end: i32): i32 {
  for (; (at = inline.always(findBelow(at, end, 0, RETURN + 1))) < end; at++)
    if (load<u8>(at) === NEWLINE || load<u8>(at) === RETURN) return at;
  return end;
}

/** The next colon that has a space after it, or `end`. */
function findSeparator(at: i32, end: i32): i32 {
  for (; (at = inline.always(findBelow(at, end, COLON, 1))) < end; at++)
    if (load<u8>(at, 1) === SPACE) return at;
  return end;
}

function skipDigitsBack(at: i32, start: i32): i32 {
  while (at > start && u32(load<u8>(at - 1) - ZERO) < 10) at--;
  return at;
}

function decimal(at: i32, end: i32): u64 {
  let value: u64 = 0;
  for (; at < end; at++) value = 10 * value + load<u8>(at) - ZERO;
  return value;
}

/** Writes the time that ends at `end`, and returns where it starts, or 0. */
function readTime(line: i32, lineStart: i32, end: i32): i32 {
  const point = skipDigitsBack(end, lineStart + 1) - 1;
  const start = skipDigitsBack(point, lineStart);
  const decimals = end - point - 1;
  if (decimals < 1 || decimals > NS_DIGITS || load<u8>(point) !== DOT) return 0;
  if (start === point || point - start > MAX_WHOLE_DIGITS) return 0;
  let nanoseconds = i32(decimal(point + 1, end));
  for (let digit = decimals; digit < NS_DIGITS; digit++) nanoseconds *= 10;
  store<f64>(line + Line.Seconds, f64(i64(decimal(start, point))));
  store<i32>(line + Line.Nanoseconds, nanoseconds);
  return start;
}

function findArrow(at: i32, end: i32): i32 {
  return min<i32>(inline.always(findBelow(at, end, GREATER, 1)) + 1, end);
}

/** Writes the line's entry, and returns where that ends, or 0 if a piece is not known. */
function recognise(line: i32, start: i32, end: i32): i32 {
  const timeEnd = inline.always(findSeparator(start + NAME_WIDTH, end));
  const eventEnd = inline.always(findSeparator(timeEnd + 1, end)) + 1;
  const timeStart = eventEnd < end ? readTime(line, start, timeEnd) : 0;
  store<i32>(CUTS + Cut.TimeStart, timeStart);
  store<i32>(CUTS + Cut.TimeEnd, timeEnd);
  store<i32>(CUTS + Cut.EventEnd, eventEnd);
  store<i32>(CUTS + Cut.End, end);
  if (timeStart === 0) return 0;
  // The time's width may decide whether a colon ends it, so it is the columns' tag.
  const columns = inline.always(find(timeEnd - timeStart, start, timeStart));
  const event = inline.always(find(EVENT_TAG, timeEnd, eventEnd));
  if (columns === 0 || event === 0) return 0;
  store<i32>(line + Line.Start, start);
  let next = copyValues(event, copyValues(columns, line + Line.Values));
  for (let tag = nextTagOf(event), at = eventEnd; tag !== 0;) {
    const to = tag < 0 ? findArrow(at, end) : end;
    const body = inline.always(find(tag, at, to));
    if (body === 0) return 0;
    next = copyValues(body, next);
    tag = nextTagOf(body);
    at = to;
  }
  return next;
}

/** Lists the lines from `at` on in LINES, while they are known and there is room. Returns where the list ends. */
export function scan(at: i32, limit: i32): i32 {
  let line: i32 = LINES;
  for (;;) {
    store<i32>(CUTS + Cut.Start, at);
    store<i32>(CUTS + Cut.End, 0);
    const end = findLineEnd(at, limit);
    // One byte more tells CR from CRLF.
    if (end + 1 >= limit || line + MAX_LINE_BYTES > LINES + LINES_BYTES) break;
    const next = recognise(line, at, end);
    if (next === 0) break;
    line = next;
    at = end + (load<u16>(end) === RETURN + (NEWLINE << 8) ? 2 : 1);
  }
  return line;
}
