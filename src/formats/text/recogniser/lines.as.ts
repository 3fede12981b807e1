/**
 * Cuts lines into `COLUMNS`, a time, `: EVENT:` and a body, and looks each piece up. It knows no more
 * of their grammar than that.
 */
import { Cut, CUTS, EVENT_TAG, Line, LINES, LINES_BYTES } from './layout';
import { copyValues, find, nextTagOf } from './pieces.as';

export { learn } from './pieces.as';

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
const NS_PER_SECOND: u32 = 1_000_000_000;
const MAX_WHOLE_DIGITS = 11;
/** Room for any line's values, and for what `copyValues` writes past them. */
const MAX_LINE_BYTES = 256;

/** Marks which of the 16 bytes from `at` on are this one. */
function marksOf(at: i32, byte: i32): v128 {
  return i8x16.eq(v128.load(at), i8x16.splat(i8(byte)));
}

function firstOf(at: i32, marks: v128, end: i32): i32 {
  return min<i32>(at + ctz<i32>(i8x16.bitmask(marks)), end);
}

function findLineEnd(at: i32, end: i32): i32 {
  for (; at < end; at += 16) {
    const marks = v128.or(marksOf(at, NEWLINE), marksOf(at, RETURN));
    if (v128.any_true(marks)) return firstOf(at, marks, end);
  }
  return end;
}

/** The next colon that has a space after it, or `end`. */
function findSeparator(at: i32, end: i32): i32 {
  for (; at < end; at += 16) {
    const marks = v128.and(marksOf(at, COLON), marksOf(at + 1, SPACE));
    if (v128.any_true(marks)) return firstOf(at, marks, end);
  }
  return end;
}

/** After the next `>`, or `end`. */
function findArrowEnd(at: i32, end: i32): i32 {
  for (; at < end; at += 16) {
    const marks = marksOf(at, GREATER);
    if (v128.any_true(marks)) return firstOf(at + 1, marks, end);
  }
  return end;
}

function digitBefore(at: i32): u32 {
  return u32(load<u8>(at - 1)) - ZERO;
}

/** Writes the time that ends at `end`, and returns where it starts, or 0. */
function readTime(line: i32, lineStart: i32, end: i32): i32 {
  let at = end;
  let nanoseconds: u32 = 0;
  let scale: u32 = 1;
  for (; at > end - NS_DIGITS && digitBefore(at) < 10; scale *= 10)
    nanoseconds += scale * digitBefore(at--);
  if (at === end || load<u8>(--at) !== DOT) return 0;
  const point = at;
  let seconds: i64 = 0;
  for (let unit: i64 = 1; at > lineStart && digitBefore(at) < 10; unit *= 10)
    seconds += unit * digitBefore(at--);
  if (at === point || point - at > MAX_WHOLE_DIGITS) return 0;
  store<f64>(line + Line.Seconds, f64(seconds));
  store<u32>(line + Line.Nanoseconds, nanoseconds * (NS_PER_SECOND / scale));
  return at;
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
    const to = tag < 0 ? findArrowEnd(at, end) : end;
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
