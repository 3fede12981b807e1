/**
 * The heading that `perf script` prints:
 *
 *   [name] [[pid/]tid] [[cpu]] [misc] [date] time: [period] subsystem:event: body
 */
import { Context } from '../../base/event-context';
import { MAX_CPUS } from '../../trace/sink';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { MAX_ID_DIGITS, MAX_NAME_BYTES, nextTimeColon } from './heading';
import type { Heading, HeadingParser } from './heading';
import type { Lines } from './lines';
import { bytesOf, Char, decimal, isBlank, isDigit, skipBlanks } from './scan';
import { skipBlanksBack, skipDigits, skipDigitsBack, textOf } from './scan';
import { findBelow, skipPadding } from './words';

/** What `-F +misc` prints. */
const MISC_LETTERS = bytesOf('KUHGgMESp');
/** `0.000000`: perf prints 6 or 9 decimals. */
const MIN_TIME_BYTES = 8;
const BARE_CPU_BYTES = 4;
const CPU_DIGITS = 3;
/** What `-F +tod` prints. */
const TIME_OF_DAY = / *\d{4}-\d\d-\d\d \d\d:\d\d:\d\d\.\d+$/;
/** With no tid to go by, only such a name, or a period before it, tells perf's line from other text. */
const PERF_EVENT_NAME = /^([\w-]+:\w\S*:$|PERF_RECORD_)/;

/** Where the id that ends at `end` starts, or -1. The only negative id is -1. */
function idStart(bytes: Uint8Array, end: number, limit: number): number {
  const at = skipDigitsBack(bytes, end, limit);
  if (at === end || end - at > MAX_ID_DIGITS) return -1;
  if (at === limit || bytes[at - 1] !== Char.Dash) return at;
  return decimal(bytes, at, end) === 1 ? at - 1 : -1;
}

function idOf(bytes: Uint8Array, start: number, end: number, unknown: number): number {
  return bytes[start] === Char.Dash ? unknown : decimal(bytes, start, end);
}

/** Reads `[002]` if it ends at `end`, and returns where the column before it ends, or -1. */
function readCpu({ bytes, start }: Lines, heading: Heading, end: number): number {
  heading.cpu = UNKNOWN_CPU;
  if (end === start || bytes[end - 1] !== Char.CloseBracket) return end;
  const cpu = idStart(bytes, end - 1, start);
  if (cpu <= start || bytes[cpu - 1] !== Char.OpenBracket) return -1;
  heading.cpu = idOf(bytes, cpu, end - 1, UNKNOWN_CPU);
  if (heading.cpu >= MAX_CPUS && heading.cpu !== UNKNOWN_CPU) return -1;
  return skipBlanksBack(bytes, cpu - 1, start);
}

/** With `--Latency` the CPU has no brackets. Only its width tells it from a tid, which gets five. */
function readBareCpu({ bytes, start }: Lines, heading: Heading, end: number): number {
  const cpu = skipDigitsBack(bytes, end, start);
  const tidEnd = skipBlanksBack(bytes, cpu, start);
  if (cpu === end || tidEnd === start || end - tidEnd !== BARE_CPU_BYTES) return -1;
  heading.cpu = decimal(bytes, cpu, end);
  return isDigit(bytes[tidEnd - 1]) ? tidEnd : -1;
}

function readTask({ bytes, start }: Lines, heading: Heading, end: number): boolean {
  heading.tid = heading.pid = UNKNOWN_TID;
  heading.taskStart = heading.taskEnd = start;
  // `-F cpu,time,event,trace`
  if (end === start) return true;
  let at = idStart(bytes, end, start);
  if (at < 0) return false;
  heading.tid = idOf(bytes, at, end, UNKNOWN_TID);
  if (at > start && bytes[at - 1] === Char.Slash) {
    const slash = at - 1;
    at = idStart(bytes, slash, start);
    if (at < 0) return false;
    heading.pid = idOf(bytes, at, slash, UNKNOWN_TID);
  }
  heading.taskEnd = skipBlanksBack(bytes, at, start);
  return at === start || isBlank(bytes[at - 1]);
}

/** Where the columns end that come before the date and the misc letters. */
function skipExtrasBack({ bytes, start }: Lines, time: number): number {
  let at = skipBlanksBack(bytes, time, start);
  if (bytes[skipDigitsBack(bytes, at, start) - 1] === Char.Dot) {
    at -= TIME_OF_DAY.exec(textOf(bytes, start, at))?.[0].length ?? 0;
  }
  if (bytes[at - 1] === Char.CloseBracket || isDigit(bytes[at - 1])) return at;
  while (at > start && MISC_LETTERS.includes(bytes[at - 1])) at--;
  return skipBlanksBack(bytes, at, start);
}

function readColumnsWithoutTid(line: Lines, heading: Heading, time: number): boolean {
  const { start } = line;
  heading.context = Context.Unknown;
  heading.tid = heading.pid = UNKNOWN_TID;
  heading.taskStart = start;
  heading.cpu = UNKNOWN_CPU;
  const end = skipExtrasBack(line, time);
  // A name such as `reader [2]` ends in fewer digits than a CPU does.
  const hasCpu = end - skipDigitsBack(line.bytes, end - 1, start) > CPU_DIGITS;
  heading.taskEnd = hasCpu ? readCpu(line, heading, end) : end;
  return heading.taskEnd >= start && heading.taskEnd - start <= MAX_NAME_BYTES;
}

function readColumns(line: Lines, heading: Heading, time: number): boolean {
  const { start } = line;
  heading.context = Context.Unknown;
  let at = skipExtrasBack(line, time);
  const bareCpu = readBareCpu(line, heading, at);
  at = bareCpu >= 0 ? bareCpu : readCpu(line, heading, at);
  if (at < 0 || !readTask(line, heading, at)) return false;
  // The latency format cuts names to 8 bytes.
  if (bareCpu >= 0) heading.taskEnd = start;
  return true;
}

function readEventName(line: Lines, heading: Heading, from: number): void {
  const { bytes, end } = line;
  let start = skipPadding(line, from, end);
  const periodEnd = skipDigits(bytes, start, end);
  if (periodEnd < end && isBlank(bytes[periodEnd])) start = skipBlanks(bytes, periodEnd, end);
  heading.eventStart = start;
  heading.eventEnd = findBelow(line, start, end, Char.Space + 1);
  heading.bodyStart = skipBlanks(bytes, heading.eventEnd, end);
}

function parseHeading(line: Lines, heading: Heading, read: typeof readColumns): boolean {
  for (let colon = nextTimeColon(line); colon >= 0; colon = nextTimeColon(line, colon)) {
    const time = heading.readTimeBack(line.bytes, colon, line.start);
    if (time <= line.start || heading.unitless || colon - time < MIN_TIME_BYTES) continue;
    if (!read(line, heading, time)) continue;
    heading.timeStart = time;
    heading.timeEnd = colon;
    readEventName(line, heading, colon + 1);
    return true;
  }
  return false;
}

export const parsePerfHeading: HeadingParser = (line, heading) =>
  parseHeading(line, heading, readColumns);

/** `perf script -F -tid`. */
export const parsePerfHeadingWithoutTid: HeadingParser = (line, heading) =>
  parseHeading(line, heading, readColumnsWithoutTid) &&
  (isDigit(line.bytes[skipBlanksBack(line.bytes, heading.eventStart, line.start) - 1]) ||
    PERF_EVENT_NAME.test(textOf(line.bytes, heading.eventStart, heading.eventEnd)));
