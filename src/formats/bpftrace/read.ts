/** The output of lock-owner.bt: a line when a wait for a lock begins, and one when it ends. */
import { Context } from '../../base/event-context';
import { InputError } from '../../base/input-error';
import { formatDuration } from '../../base/units';
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { EventType } from '../../trace/event-type';
import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import type { Reader } from '../format';
import { lineUp, type Fit, type Hit } from './line-up';
import { lineAt, Lines } from '../text/lines';
import { UnreadLines } from '../text/unread-lines';
import { asUtf8 } from '../text/utf16';

type Values = Record<string, string>;

const FORMAT = 'bpftrace lock owners';
const LAYOUT_VERSION = '1';
/** Tabs in the file; blanks when it was copied from a terminal. */
const GAP = '(?:\\t| {1,8})';
const COMMON = [
  'ns=(?<ns>\\d{1,20})',
  'cpu=(?<cpu>\\d{1,4})',
  'tid=(?<tid>\\d{1,9})',
  'comm=(?<comm>.{0,48}?)',
  'lock=(?<lock>0x[\\da-f]{1,16})',
];
const BEGIN = [
  'flags=(?<flags>\\d{1,9})',
  'word=(?<word>0x[\\da-f]{1,16})',
  'owner_tid=(?<owner_tid>-?\\d{1,10})',
  'owner_comm=(?<owner_comm>.{0,48})',
];
const patternOf = (columns: string[]) => RegExp(`^${columns.join(GAP)}$`);
const PATTERNS = {
  bpf_lock_begin: patternOf(['begin', ...COMMON, ...BEGIN]),
  bpf_lock_end: patternOf(['end', ...COMMON, 'ret=(?<ret>-?\\d{1,9})']),
};
const HEADING_COLUMNS = ['ns', 'cpu', 'tid'];

function declare(sink: TraceSink, source: ByteSource, name: string, pattern: RegExp): EventType {
  return sink.declareType({
    name,
    fieldNames: Array.from(pattern.source.matchAll(/<(\w+)>/g), ([, field]) => field),
    fields: (offset) =>
      Object.entries(pattern.exec(lineAt(source, offset).text)?.groups ?? {})
        .filter(([field]) => !HEADING_COLUMNS.includes(field))
        .map(([field, value]) => ({ name: field, value })),
  });
}

const timeOf = ({ clock }: TraceSink, { ns }: Values) =>
  clock.fromSeconds(Number(ns.slice(0, -9)), Number(ns.slice(-9)));

function writeEvent(
  sink: TraceSink,
  type: EventType,
  values: Values,
  time: number,
  line: Lines,
): void {
  const { args, strings } = sink;
  for (const { field, kind, at } of type.slots) {
    const value = values[field];
    if (kind === 'word') {
      const digits = value.slice(2).padStart(16, '0');
      args[at] = parseInt(digits.slice(0, 8), 16);
      args[at + 1] = parseInt(digits.slice(8), 16);
    } else if (kind !== 'string') args[at] = Number(value);
    // The owner's name ends the line, so without a line end it may be cut.
    else if (line.terminated) args[at] = strings.intern(value);
  }
  const { cpu, comm } = values;
  const tid = Number(values.tid);
  sink.event(type, time, Number(cpu), tid, Context.Task, line.offset);
  if (tid > 0) sink.describeTask(tid, UNKNOWN_TID, strings.intern(comm), time);
}

/** False if the line is neither a comment nor a message of bpftrace's own. */
function readSideLine(text: string, sink: TraceSink, fileName: string): boolean {
  const version = /^# lock-owner (\d{1,9})$/.exec(text)?.[1];
  if (version && version !== LAYOUT_VERSION) {
    throw new InputError(
      `${fileName} is from version ${version} of lock-owner.bt, and this perfloupe reads version ${LAYOUT_VERSION}. Update perfloupe.`,
    );
  }
  const lost = /^Lost (\d{1,15}) events$/.exec(text);
  if (lost) sink.loss(UNKNOWN_CPU, Number(lost[1]));
  return lost !== null || /^(#|Attach(ing|ed) \d+ probes?|\^C$)/.test(text);
}

const ALONE: Fit = { offsetNs: 0, fromNs: -Infinity, toNs: Infinity };

/** Where the lines belong in the recording that was read before them. Undefined if nowhere. */
function fitBeside(sink: TraceSink, line: Lines): Fit | undefined {
  const hits: Hit[] = [];
  while (line.next()) {
    const values = PATTERNS.bpf_lock_begin.exec(line.text)?.groups;
    if (!values) continue;
    const [cpu, tid, flags] = [values.cpu, values.tid, values.flags].map(Number);
    hits.push({ time: timeOf(sink, values), cpu, tid, flags });
  }
  const fit = lineUp(hits, sink.soFar());
  if (!fit && hits.length > 0) {
    sink.notice({
      kind: 'owner-clock',
      message:
        "bpftrace's lines fit no waits of this recording, so they are left out. Run both tools at the same time, and record lock:contention_begin, by which the two are lined up.",
    });
  } else if (fit && fit.offsetNs !== 0) {
    sink.notice({
      kind: 'owner-clock-shifted',
      message: `bpftrace's clock was ${formatDuration(Math.abs(fit.offsetNs))} ${fit.offsetNs < 0 ? 'ahead of' : 'behind'} the recording's. Its lines were lined up by the waits that both files hold.`,
    });
  }
  return fit;
}

export const read: Reader = ({ file, sink, host, chunkBytes }) => {
  const source = asUtf8(file.source, host);
  const again = cachedSource(source);
  const lines = () => new Lines(source, 0, source.size, chunkBytes);
  const fit = sink.count > 0 ? fitBeside(sink, lines()) : ALONE;
  if (!fit) return FORMAT;
  const kinds = Object.entries(PATTERNS).map(([name, pattern]) => ({
    pattern,
    type: declare(sink, again, name, pattern),
  }));
  const readLine = (line: Lines): boolean => {
    const { text } = line;
    for (const { pattern, type } of kinds) {
      const values = pattern.exec(text)?.groups;
      if (!values || Number(values.cpu) >= MAX_CPUS) continue;
      const time = timeOf(sink, values) + fit.offsetNs;
      if (time >= fit.fromNs && time <= fit.toNs) writeEvent(sink, type, values, time, line);
      return true;
    }
    return text === '' ? !line.tooLong : readSideLine(text, sink, file.name);
  };

  const unread = new UnreadLines();
  const line = lines();
  line.onChunk = (offset) => sink.progress(offset / source.size);
  while (line.next()) if (!readLine(line)) unread.add(line);
  unread.report(sink);
  return FORMAT;
};
