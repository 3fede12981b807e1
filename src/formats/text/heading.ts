import { Context } from '../../base/event-context';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import type { Lines } from './lines';
import { Char, decimal, isBlank, isDigit, skipDigitsBack } from './scan';
import { findByte } from './words';

/** TASK_COMM_LEN, less the NUL. */
export const MAX_NAME_BYTES = 15;
/** Tids end at 2^22, so a longer number is something else. */
export const MAX_ID_DIGITS = 9;
/** Leaves room for an instance's name or a log's prefix. */
const MAX_HEADING_BYTES = 200;
const NS_DIGITS = 9;
const MAX_TIME_DIGITS = 20;
const POWERS_OF_TEN = [1, 10, 100, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9];

/** The columns before an event's own fields. One object is filled again for each line. */
export class Heading {
  /** The task's name; empty where it is missing or cut. */
  taskStart = 0;
  taskEnd = 0;
  tid = UNKNOWN_TID;
  pid = UNKNOWN_TID;
  cpu = UNKNOWN_CPU;
  context: Context = Context.Unknown;
  /** The time as ftrace and perf print it, up to its colon. */
  timeStart = 0;
  timeEnd = 0;
  seconds = 0;
  nanoseconds = 0;
  /** The time is a bare count, taken as nanoseconds. */
  unitless = false;
  /** The event's name as printed, with its subsystem and the mark that ends it. */
  eventStart = 0;
  eventEnd = 0;
  bodyStart = 0;

  /** Reads the time that ends at `end`, and returns where it starts, or -1. */
  readTimeBack(bytes: Uint8Array, end: number, limit: number): number {
    let last = end;
    let fraction = 0;
    for (let scale = 1; last > limit && isDigit(bytes[last - 1]); scale = Math.imul(scale, 10)) {
      fraction = (fraction + Math.imul(bytes[--last] - Char.Zero, scale)) | 0;
    }
    if (last === end) return -1;
    const mark = last > limit ? bytes[last - 1] : 0;
    if (mark !== Char.Dot && mark !== Char.Comma) {
      this.unitless = true;
      return this.readCount(bytes, last, end, NS_DIGITS) ? last : -1;
    }
    const start = skipDigitsBack(bytes, last - 1, limit);
    const wholeDigits = last - 1 - start;
    if (end - last > NS_DIGITS || wholeDigits === 0) return -1;
    if (wholeDigits > MAX_TIME_DIGITS - NS_DIGITS) return -1;
    this.unitless = false;
    this.seconds = decimal(bytes, start, last - 1);
    this.nanoseconds = fraction * POWERS_OF_TEN[NS_DIGITS - (end - last)];
    return start;
  }

  /** Reads digits, of which the last `decimals` are the fraction of a second. */
  readCount(bytes: Uint8Array, start: number, end: number, decimals: number): boolean {
    const point = Math.max(start, end - decimals);
    this.seconds = decimal(bytes, start, point);
    this.nanoseconds = decimal(bytes, point, end) * POWERS_OF_TEN[NS_DIGITS - decimals];
    return end > start && point - start <= MAX_TIME_DIGITS - NS_DIGITS;
  }
}

/** Fills the heading, or says that the line is no event of this dialect. */
export type HeadingParser = (line: Lines, heading: Heading) => boolean;

/**
 * The next colon after `previous` that could end a time column, or -1. A task's name can look like
 * any column, but it is short: so the search starts past it, and columns are read backwards.
 */
export function nextTimeColon(line: Lines, previous = 0): number {
  const { bytes, start, end } = line;
  const limit = Math.min(end, start + MAX_HEADING_BYTES);
  for (let at = Math.max(previous + 1, start + MAX_NAME_BYTES); at < limit; at++) {
    at = findByte(line, at, limit, Char.Colon);
    if (at === limit || (at + 1 < end && !isBlank(bytes[at + 1]))) continue;
    if (isDigit(bytes[at - 1]) || isDigit(bytes[at - 4])) return at;
  }
  return -1;
}
