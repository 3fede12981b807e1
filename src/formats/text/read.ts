import { InputError } from '../../base/input-error';
import { plural } from '../../base/units';
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { HEAD_BYTES, type Reader, type ReaderInput } from '../format';
import { atraceStart } from './atrace';
import { inflateAtrace } from './atrace-inflate';
import { BabeltraceWriter } from './babeltrace-writer';
import { dialectOf, HEADING_PARSERS, type Dialect } from './dialects';
import type { DialectWriter } from './event-writer';
import { FtraceWriter } from './ftrace-writer';
import { Heading } from './heading';
import { seemsCut } from './last-line';
import { Lines } from './lines';
import { PerfWriter } from './perf-writer';
import { BARE_HEADER } from './probe';
import { Char, isBlank, textOf } from './scan';
import { readSideLine } from './side-lines';
import { dataBlocks, isHtml, type Block } from './systrace';
import { UnreadLines } from './unread-lines';
import { asUtf8 } from './utf16';

const WRITERS: Record<Dialect, new (sink: TraceSink, source: ByteSource) => DialectWriter> = {
  perf: PerfWriter,
  ftrace: FtraceWriter,
  babeltrace: BabeltraceWriter,
};

const CURES: Record<Dialect, string> = {
  perf: 'Open the perf.data itself, or print it with "perf script -F comm,tid,cpu,time,event,trace".',
  ftrace: 'Record trace events, as "trace-cmd record -e sched" does, and open the trace.dat.',
  babeltrace: 'Open the CTF folder itself, or print it with babeltrace2 and no options.',
};

const CLOCK_UNIT = {
  kind: 'clock-unit',
  message:
    'The times are bare counts, and the text does not state their unit. One count is shown as ' +
    '1 ns, which is a guess: the order of events is right, but durations may not be.',
  command: 'echo mono > /sys/kernel/tracing/trace_clock',
};

/** A task's name may start with `#` too, but it is padded, or goes on without a blank. */
function isComment({ bytes, start }: Lines): boolean {
  return bytes[start] === Char.Hash && isBlank(bytes[start + 1]);
}

/** Reads blocks of one dialect, and returns the name of their format. */
function readBlocks(input: ReaderInput, source: ByteSource, dialect: Dialect, blocks: Block[]) {
  const { sink, file, chunkBytes } = input;
  const again = cachedSource(source);
  const writer = new WRITERS[dialect](sink, again);
  const parse = HEADING_PARSERS[dialect];
  const heading = new Heading();
  const unread = new UnreadLines();
  let unitless = false;

  const readLine = (line: Lines): boolean => {
    if (line.start === line.end) return !line.tooLong;
    if (isComment(line) || !parse(line, heading)) {
      return writer.writeOther(line) || readSideLine(line.text, sink);
    }
    if (!line.terminated && seemsCut(again, line, heading, parse)) return false;
    unitless ||= heading.unitless;
    return writer.writeEvent(line, heading);
  };
  for (const { from, to, linesBefore } of blocks) {
    const line = new Lines(source, from, to, chunkBytes);
    line.number = linesBefore;
    line.onChunk = (place) => sink.progress(place / source.size);
    while (line.next()) if (!readLine(line)) unread.add(line);
  }

  if (sink.count === 0 && unread.first) {
    throw new InputError(
      `${file.name} looks like ${writer.format}, but no event in it could be read (${unread.first}). ${CURES[dialect]}`,
    );
  }
  if (unitless) sink.notice(CLOCK_UNIT);
  unread.report(sink);
  return writer.format;
}

function readSystrace(input: ReaderInput, source: ByteSource, all: Block[]): string {
  const blocks = all.filter(({ from, to }) => dialectOf(source, from, to) === 'ftrace');
  if (blocks.length === 0) {
    throw new InputError(
      `${input.file.name} is a systrace page with no ftrace events in it. Record again with the "sched" category.`,
    );
  }
  readBlocks(input, source, 'ftrace', blocks);
  if (all.length > blocks.length) {
    const others = plural(all.length - blocks.length, 'data block');
    const message = `Left out: ${others} of the page with no ftrace events, such as JSON or a process list.`;
    input.sink.notice({ kind: 'skipped-blocks', message });
  }
  return 'systrace HTML';
}

function readText(input: ReaderInput, source: ByteSource): string {
  const head = source.read(0, 200);
  const start = textOf(head, 0, head.length);
  if (BARE_HEADER.exec(start)?.[2] === 'function_graph' && !dialectOf(source)) {
    throw new InputError(
      `${input.file.name} is the output of the function_graph tracer, whose layout is not read. ` +
        'Write "nop" to current_tracer and enable the sched events, or open a trace.dat.',
    );
  }
  const whole = { from: 0, to: source.size, linesBefore: 0 };
  const format = readBlocks(input, source, dialectOf(source) ?? 'ftrace', [whole]);
  return /^cpus=\d/m.test(start) ? 'trace-cmd report' : format;
}

export const read: Reader = async (input) => {
  const source = asUtf8(input.file.source, input.host);
  const blocks = isHtml(source) ? dataBlocks(source) : [];
  if (blocks.length > 0) return readSystrace(input, source, blocks);
  const atrace = atraceStart(source.read(0, HEAD_BYTES));
  if (!atrace) return readText(input, source);
  readText(input, atrace.isCompressed ? await inflateAtrace(input, source, atrace) : source);
  return 'atrace text';
};
