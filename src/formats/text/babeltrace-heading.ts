/**
 * The heading that babeltrace prints. The time is seconds, a time of day, a date and time, or cycles.
 *
 *   [time] [(+delta)] [host] event: { context }, { payload }
 *   timestamp = time, [delta = +delta,] [trace:hostname = host,] name = event, { context }, ...
 */
import type { Heading, HeadingParser } from './heading';
import type { Lines } from './lines';
import { bytesOf, Char, decimal, hasAt, isDigit, skipBlanks, skipWord } from './scan';
import { findByte, Literal } from './words';

const TIME_END = new Literal('] ');
const NAME_END = new Literal(': {');
/** With `--names=scope`, each group has its name before it. */
const SCOPED_NAME_ENDS = [new Literal(': stream.'), new Literal(': event.')];
const TIMESTAMP = new Literal('timestamp = ');
const EVENT_NAME = new Literal(', name = ');
const HOST_NAME = new Literal(', trace:hostname = ');
const DELTA = bytesOf('(+');
const MAX_TIME_BYTES = 40;
/** `hh:mm:` before the seconds, and `yyyy-mm-dd ` before that. */
const CLOCK_SHAPE = bytesOf('00:00:');
const DATE_SHAPE = bytesOf('0000-00-00 ');

function hasShape(bytes: Uint8Array, at: number, shape: Uint8Array): boolean {
  for (let index = 0; index < shape.length; index++) {
    const byte = bytes[at + index];
    if (shape[index] === Char.Zero ? !isDigit(byte) : byte !== shape[index]) return false;
  }
  return true;
}

function readTime(bytes: Uint8Array, start: number, end: number, heading: Heading): boolean {
  const seconds = heading.readTimeBack(bytes, end, start);
  if (seconds === start) return true;
  const clock = seconds - CLOCK_SHAPE.length;
  if (clock < start || !hasShape(bytes, clock, CLOCK_SHAPE)) return false;
  heading.seconds += 3600 * decimal(bytes, clock, clock + 2);
  heading.seconds += 60 * decimal(bytes, clock + 3, clock + 5);
  if (clock === start) return true;
  if (clock - start !== DATE_SHAPE.length || !hasShape(bytes, start, DATE_SHAPE)) return false;
  const year = decimal(bytes, start, start + 4);
  const month = decimal(bytes, start + 5, start + 7);
  // The text does not name its time zone.
  heading.seconds += Date.UTC(year, month - 1, decimal(bytes, start + 8, start + 10)) / 1000;
  return heading.seconds >= 0;
}

/** `--names=header`. */
function parseNamedHeading(line: Lines, heading: Heading): boolean {
  const { bytes, start, end } = line;
  if (!TIMESTAMP.isAt(line, start, end)) return false;
  const valueEnd = (at: number) => findByte(line, at, end, Char.Comma);
  const timeEnd = valueEnd(start);
  const name = EVENT_NAME.findIn(line, timeEnd, end);
  if (name < 0 || !readTime(bytes, start + TIMESTAMP.length, timeEnd, heading)) return false;
  const host = HOST_NAME.findIn(line, timeEnd, name);
  heading.taskStart = host < 0 ? name : host + HOST_NAME.length;
  heading.taskEnd = valueEnd(heading.taskStart);
  heading.eventStart = name + EVENT_NAME.length;
  heading.eventEnd = valueEnd(heading.eventStart);
  heading.bodyStart = skipBlanks(bytes, Math.min(heading.eventEnd + 1, end), end);
  return heading.eventStart < heading.eventEnd;
}

function findNameEnd(line: Lines, from: number): number {
  const { end } = line;
  for (let at = from; (at = findByte(line, at, end, Char.Colon)) < end; at++) {
    if (NAME_END.isAt(line, at, end)) return at;
    for (const scoped of SCOPED_NAME_ENDS) if (scoped.isAt(line, at, end)) return at;
  }
  return -1;
}

/** The host takes the place of the task's name. CPU and task are among the fields. */
export const parseBabeltraceHeading: HeadingParser = (line, heading) => {
  const { bytes, start, end } = line;
  if (start === end || bytes[start] !== Char.OpenBracket) return parseNamedHeading(line, heading);
  const timeEnd = TIME_END.findIn(line, start, Math.min(end, start + MAX_TIME_BYTES));
  if (timeEnd < 0 || !readTime(bytes, start + 1, timeEnd, heading)) return false;
  let at = skipBlanks(bytes, timeEnd + 1, end);
  if (hasAt(bytes, at, end, DELTA)) at = skipBlanks(bytes, skipWord(bytes, at, end), end);
  const nameEnd = findNameEnd(line, at);
  if (nameEnd < 0) return false;
  let name = nameEnd;
  while (name > at && bytes[name - 1] !== Char.Space) name--;
  heading.taskStart = at;
  heading.taskEnd = Math.max(at, name - 1);
  heading.eventStart = name;
  heading.eventEnd = nameEnd;
  heading.bodyStart = nameEnd + 2;
  return name < nameEnd;
};
