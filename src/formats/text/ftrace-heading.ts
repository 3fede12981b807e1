/**
 * The heading that tracefs and `trace-cmd report` print:
 *
 *   [instance:] name-tid [(tgid)] [cpu] [flags] time: event: body
 *   [instance:] name-tid cpuflags time[us+]: event: body          (latency format)
 */
import { Context, contextOfFlags } from '../../base/event-context';
import { MAX_CPUS } from '../../trace/sink';
import { UNKNOWN_TID } from '../../trace/trace';
import { MAX_ID_DIGITS, MAX_NAME_BYTES, nextTimeColon } from './heading';
import type { Heading, HeadingParser } from './heading';
import type { Lines } from './lines';
import { intValue } from './numbers';
import { bytesOf, Char, decimal, find, hasAt, isDigit, skipBlanks } from './scan';
import { skipBlanksBack, skipDigits, skipDigitsBack, skipWord, textOf } from './scan';
import { isTracerSample } from './tracer-forms';
import { findBelow, skipPadding } from './words';

const MICROSECONDS = bytesOf('us');
const TIME_DIFFERENCE = bytesOf('(+');
const RETURNS = bytesOf(' -> ');
const CALLED_FROM = bytesOf(' <-');
const MODULE_START = bytesOf(' [');
const MODULE_END = bytesOf(']:');
const MIN_FLAGS = 3;
/** The latency format cuts names to this length. */
const CUT_NAME_BYTES = 8;

/** No other flag uses these letters, so their column, which real-time kernels move, does not matter. */
const CONTEXT_OF_FLAG = new Uint8Array(256);
const FLAG_LETTERS = { s: Context.SoftIrq, h: Context.HardIrq, H: Context.HardIrq };
for (const [flag, context] of Object.entries({ ...FLAG_LETTERS, z: Context.Nmi, Z: Context.Nmi })) {
  CONTEXT_OF_FLAG[flag.charCodeAt(0)] = context;
}

export function contextOf(bytes: Uint8Array, start: number, end: number): Context {
  if (start === end) return Context.Unknown;
  // trace-cmd 3.3 with -R: `[001]-0x11`.
  if (bytes[start] === Char.Dash) return contextOfFlags(intValue(bytes, start + 1, end, 10));
  for (let at = start; at < end; at++) {
    const context = CONTEXT_OF_FLAG[bytes[at]] as Context;
    if (context !== Context.Unknown) return context;
  }
  return Context.Task;
}

function readTime({ bytes, start }: Lines, heading: Heading, colon: number): number {
  if (isDigit(bytes[colon - 1])) return heading.readTimeBack(bytes, colon, start);
  // `250us+:`, where the mark grades the delay until the next event.
  const end = colon - 3;
  if (!hasAt(bytes, end, colon, MICROSECONDS)) return -1;
  const first = skipDigitsBack(bytes, end, start);
  heading.unitless = false;
  return heading.readCount(bytes, first, end, 6) ? first : -1;
}

/** Reads the CPU and the flags that end at `end`, and returns where they start, or -1. */
function readCpuAndFlags({ bytes, start }: Lines, heading: Heading, end: number): number {
  let flags = end;
  while (flags > start && bytes[flags - 1] > 32 && bytes[flags - 1] !== Char.CloseBracket) flags--;
  const before = skipBlanksBack(bytes, flags, start);
  if (before === start) return -1;
  if (bytes[before - 1] !== Char.CloseBracket) {
    const cpuEnd = skipDigits(bytes, flags, end);
    heading.cpu = decimal(bytes, flags, cpuEnd);
    heading.context = contextOf(bytes, cpuEnd, end);
    return cpuEnd > flags && end - cpuEnd >= MIN_FLAGS ? flags : -1;
  }
  const cpu = skipDigitsBack(bytes, before - 1, start);
  heading.cpu = decimal(bytes, cpu, before - 1);
  heading.context = contextOf(bytes, flags, end);
  return cpu > start && cpu < before - 1 && bytes[cpu - 1] === Char.OpenBracket ? cpu - 1 : -1;
}

/** Reads `(  70)` or `(-----)` if it ends at `end`, and returns where the tid before it ends. */
function readTgid({ bytes, start }: Lines, heading: Heading, end: number): number {
  heading.pid = UNKNOWN_TID;
  if (end === start || bytes[end - 1] !== Char.CloseParen) return end;
  let at = skipDigitsBack(bytes, end - 1, start);
  if (at < end - 1 && end - at <= MAX_ID_DIGITS) heading.pid = decimal(bytes, at, end - 1);
  while (at > start && (bytes[at - 1] === Char.Space || bytes[at - 1] === Char.Dash)) at--;
  const isOpened = at > start && bytes[at - 1] === Char.OpenParen;
  return isOpened ? skipBlanksBack(bytes, at - 1, start) : end;
}

/** A column too wide for a name starts with an instance's. Without one, the name is not known. */
function taskStart(bytes: Uint8Array, start: number, end: number): number {
  if (end - start <= MAX_NAME_BYTES) return start;
  const prefixEnd = skipWord(bytes, start, end);
  return bytes[prefixEnd - 1] === Char.Colon ? skipBlanks(bytes, prefixEnd, end) : end;
}

function readColumns(line: Lines, heading: Heading, time: number): boolean {
  const { bytes, start } = line;
  const cpu = readCpuAndFlags(line, heading, skipBlanksBack(bytes, time, start));
  if (cpu < 0 || heading.cpu >= MAX_CPUS) return false;
  const tidEnd = readTgid(line, heading, skipBlanksBack(bytes, cpu, start));
  const tid = skipDigitsBack(bytes, tidEnd, start);
  if (tid === tidEnd || tidEnd - tid > MAX_ID_DIGITS) return false;
  if (tid === start || bytes[tid - 1] !== Char.Dash) return false;
  heading.tid = decimal(bytes, tid, tidEnd);
  heading.taskEnd = tid - 1;
  const mayBeCut = bytes[cpu] !== Char.OpenBracket && tid - 1 - start >= CUT_NAME_BYTES;
  heading.taskStart = mayBeCut ? tid - 1 : taskStart(bytes, start, tid - 1);
  return true;
}

/**
 * The name keeps its mark: `sched_switch:`, `sys_futex(` or `sys_futex -> `. It is empty for the
 * lines of tracers, such as `callee <-caller`, and is the whole text where that has no known shape.
 */
export function readEventName(line: Lines, heading: Heading, from: number): void {
  const { bytes, end } = line;
  let start = skipBlanks(bytes, from, end);
  if (hasAt(bytes, start, end, TIME_DIFFERENCE)) {
    start = skipBlanks(bytes, skipWord(bytes, start, end), end);
  }
  if (bytes[start] < Char.Colon && isTracerSample(textOf(bytes, start, end))) {
    heading.eventStart = heading.eventEnd = heading.bodyStart = start;
    return;
  }
  let at = findBelow(line, start, end, Char.OpenParen + 1);
  if (at > start && bytes[at - 1] === Char.Colon) at--;
  if (at < end && (bytes[at] === Char.Colon || bytes[at] === Char.OpenParen)) at++;
  else if (hasAt(bytes, at, end, RETURNS)) at += RETURNS.length;
  else if (at === end || find(bytes, at, end, CALLED_FROM) >= 0) at = start;
  else {
    const module = hasAt(bytes, at, end, MODULE_START) ? find(bytes, at, end, MODULE_END) : -1;
    at = module < 0 ? end : module + MODULE_END.length;
  }
  heading.eventStart = start;
  heading.eventEnd = at;
  heading.bodyStart = skipPadding(line, at, end);
}

export const parseFtraceHeading: HeadingParser = (line, heading) => {
  for (let colon = nextTimeColon(line); colon >= 0; colon = nextTimeColon(line, colon)) {
    const time = readTime(line, heading, colon);
    if (time < 0 || !readColumns(line, heading, time)) continue;
    heading.timeStart = time;
    heading.timeEnd = colon;
    readEventName(line, heading, colon + 1);
    return true;
  }
  return false;
};
