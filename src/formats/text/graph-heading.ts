/**
 * The columns of the function_graph tracer, and of the latency tracers with `display-graph`:
 *
 *   time | [cpu)] [name-tid |] [flags |] [duration |] a call, a return, or an event in a comment
 */
import { MAX_CPUS } from '../../trace/sink';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { contextOf, readEventName } from './ftrace-heading';
import type { HeadingParser } from './heading';
import type { Lines } from './lines';
import { bytesOf, Char, hasAt, isDigit, textOf } from './scan';
import { Literal } from './words';

const COLUMNS =
  /^(?:(?<seconds>\d{1,11}\.\d{6})(?: \| +\d+ us)?|(?<micros>\d{1,15}) us) \| +(?:(?<cpu>\d{1,4})\) +)?(?:(?<name>.{1,7})-(?<tid>\d{1,9}) +\| +)?(?:(?<flags>[a-zA-Z.][\w.]{3,7}) +\| +)?(?<comment>(?:\| +)?\/\* )?/d;
const NAMED_EVENT = /^([a-z_]\w*: |sys_\w+(\(| -> )|<(user )?stack trace>)/i;
const FIRST_BAR = new Literal(' | ');
const MICROSECONDS = bytesOf(' us');
const COMMENT_END = bytesOf(' */');
const MAX_COLUMN_BYTES = 400;
/** The tracer cuts names to this length. */
const CUT_NAME_BYTES = 7;
/** One character for each byte, so that a match's indices are also those of the bytes. */
const singleBytes = new TextDecoder('latin1');

/** The tracer's default layout, which cannot be read. */
export const UNTIMED_GRAPH = {
  pattern: /(^|[\]>:] ) *\d+\) .{0,60}\| +([\w.]+\(\)( \{|;)|\}|\/\* )/m,
  what: 'the output of the function_graph tracer, without times',
  cure: 'Add them with "echo funcgraph-abstime > /sys/kernel/tracing/trace_options", and print the trace again.',
};

/** Where the number before the first bar starts, or -1. A log's prefix may come before it. */
function timeStart(line: Lines): number {
  const { bytes, start, end } = line;
  const bar = FIRST_BAR.findIn(line, start, Math.min(end, start + MAX_COLUMN_BYTES));
  if (bar < 0) return -1;
  let at = hasAt(bytes, bar - MICROSECONDS.length, bar, MICROSECONDS)
    ? bar - MICROSECONDS.length
    : bar;
  while (at > start && (isDigit(bytes[at - 1]) || bytes[at - 1] === Char.Dot)) at--;
  // In `3)  9.000 us |` the number is a duration.
  return isDigit(bytes[at]) && !/\d\) /.test(textOf(bytes, start, at)) ? at : -1;
}

/** For an event in a comment, it also moves the line's end to before the closing mark. */
export const parseGraphHeading: HeadingParser = (line, heading) => {
  const { bytes, end } = line;
  const start = timeStart(line);
  if (start < 0) return false;
  const text = singleBytes.decode(bytes.subarray(start, Math.min(end, start + MAX_COLUMN_BYTES)));
  const match = COLUMNS.exec(text);
  if (!match?.groups || !match.indices?.groups) return false;
  const { seconds, micros, cpu, name, tid, comment } = match.groups;
  if (Number(cpu) >= MAX_CPUS || (!cpu && !/[{};]|\/\*/.test(text))) return false;
  const spans = match.indices.groups;
  const [nameStart, nameEnd] = name?.length < CUT_NAME_BYTES ? spans.name : [0, 0];
  const [flagsStart, flagsEnd] = spans.flags ?? [0, 0];
  if (seconds) heading.readTimeBack(bytes, start + seconds.length, start);
  else heading.readCount(bytes, start, start + micros.length, 6);
  heading.unitless = false;
  heading.cpu = cpu ? Number(cpu) : UNKNOWN_CPU;
  heading.tid = tid ? Number(tid) : UNKNOWN_TID;
  heading.pid = UNKNOWN_TID;
  heading.taskStart = start + nameStart;
  heading.taskEnd = start + nameEnd;
  heading.context = contextOf(bytes, start + flagsStart, start + flagsEnd);

  const body = start + match[0].length;
  heading.eventStart = heading.eventEnd = heading.bodyStart = body;
  if (!comment) return true;
  const closing = end - COMMENT_END.length;
  if (closing >= body && hasAt(bytes, closing, end, COMMENT_END)) line.end = closing;
  const inner = text.slice(match[0].length).trimStart();
  if (NAMED_EVENT.test(inner) || /^\d+: *-?\d+:\S /.test(inner)) readEventName(line, heading, body);
  // The opening mark tells a marker's text from a call.
  else heading.eventStart = heading.eventEnd = heading.bodyStart = body - '/* '.length;
  return true;
};
