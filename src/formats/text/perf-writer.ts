import type { ByteSource } from '../../trace/byte-source';
import { OTHER_EVENT } from '../../trace/event-kinds';
import type { Field } from '../../trace/event-type';
import { SWITCH_RECORD } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import { unitOfEvent } from '../../trace/stacks';
import { ByteMemo } from './byte-memo';
import {
  EventWriter,
  NO_ROW,
  type DialectWriter,
  type PartWriter,
  type PrintedEvent,
} from './event-writer';
import { splitFields } from './fields';
import type { Heading, HeadingParser } from './heading';
import type { Lines } from './lines';
import { intValue, numberEnd } from './numbers';
import {
  bytesOf,
  Char,
  decimal,
  hasAt,
  isDigit,
  skipBlanksBack,
  skipDigitsBack,
  textOf,
} from './scan';
import { isPerfFrame, perfFrame, TextStacks } from './stacks';

type Meaning = PrintedEvent | 'side record' | 'unknown';

const MAX_EVENT_NAME = 1000;
const IN = bytesOf('IN');
const OUT = bytesOf('OUT');
const PREEMPTED = bytesOf('OUT preempt');
const MODIFIERS = /(:|(?<=\/))[ukhpPGHISDWebR]{1,12}$/;
/** A probe's own name may be spelt with the letters of modifiers. */
const BARE_PROBE = /^(probe|sdt_)\w*:\w+$/;

const withoutModifiers = (printed: string) =>
  BARE_PROBE.test(printed) ? printed : printed.replace(MODIFIERS, '');

/** `sched:sched_switch/call-graph=no/` is `sched_switch`, and `cycles:u` is `cycles`. */
export function plainName(printed: string): string {
  const name = withoutModifiers(printed);
  const tracepoint = /^[\w-]+:([^:/]+)/.exec(name);
  if (tracepoint) return tracepoint[1];
  const [head, terms = ''] = name.split('/');
  // In `cpu_core/cycles/` and `cpu/event=0x3c/` the terms are the event.
  const alias = terms.split(',').find((term) => /^[^=]+$/.test(term));
  return alias ?? (/\b(event|config)=/.test(terms) ? name : head);
}

/** A counter's sample has no fields, but says where it was taken. */
function sampleFields(body: string): Field[] {
  const frame = body.endsWith(')') && !body.includes('=') ? perfFrame(body) : undefined;
  if (!frame) return splitFields(body);
  const values = { ip: body.split(' ')[0], symbol: frame.symbol, module: frame.module };
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}

function switchFields(body: string): Field[] {
  const [, pid, tid] = /pid\/tid: *(-?\d+)\/(-?\d+)/.exec(body) ?? [];
  const values = {
    out: body.startsWith('OUT') ? '1' : '0',
    preempt: body.startsWith('OUT preempt') ? '1' : '0',
    next_prev_pid: pid,
    next_prev_tid: tid,
  };
  return Object.entries(values).flatMap(([name, value]) => (value ? { name, value } : []));
}

/** Lines of `perf script`. */
export class PerfWriter implements DialectWriter {
  readonly format = 'perf script text';
  readonly inParts: PartWriter;
  private readonly events: EventWriter;
  private readonly meanings = new ByteMemo((printed) => this.meaningOf(printed));
  private lastRow = NO_ROW;
  /** Of the line at hand. */
  private showsPeriod = false;
  private readonly stacks: TextStacks;

  constructor(
    private readonly sink: TraceSink,
    source: ByteSource,
    parse: HeadingParser,
    private readonly globalId = (shown: number) => shown,
  ) {
    this.events = new EventWriter(sink, source, parse);
    this.inParts = this.events.inParts({
      namesAreTimed: true,
      took: (row) => (this.lastRow = row),
    });
    this.stacks = new TextStacks(sink.stacks);
  }

  writeEvent(line: Lines, heading: Heading): boolean {
    this.showsPeriod = isDigit(
      line.bytes[skipBlanksBack(line.bytes, heading.eventStart, line.start) - 1],
    );
    const meaning = this.meanings.get(line, heading.eventStart, heading.eventEnd);
    this.lastRow = NO_ROW;
    if (typeof meaning === 'string') {
      return meaning === 'side record' && this.readSideRecord(line, heading);
    }
    const { kind, name } = meaning.type;
    if (kind === SWITCH_RECORD && !this.storeSwitch(line, heading, name)) return false;
    this.lastRow = this.events.write(meaning, line, heading);
    if (this.lastRow === NO_ROW) return false;
    const time = this.sink.clock.fromSeconds(heading.seconds, heading.nanoseconds);
    this.events.describeTask(line, heading, time);
    if (this.sink.stacks.samplings.has(meaning.type.id)) this.writeSample(line, heading);
    return true;
  }

  writeOther(line: Lines): boolean {
    if (this.lastRow === NO_ROW || !isPerfFrame(line)) return false;
    this.stacks.open(this.lastRow);
    this.stacks.addPerfFrame(line);
    return true;
  }

  finish(): void {
    this.stacks.close();
  }

  /** The period stands before the event's name. With no call chain, the one frame follows it. */
  private writeSample(line: Lines, { eventStart, bodyStart }: Heading): void {
    const { bytes, start, end } = line;
    const periodEnd = skipBlanksBack(bytes, eventStart, start);
    const period = skipDigitsBack(bytes, periodEnd, start);
    if (period < periodEnd)
      this.sink.stacks.setPeriod(this.lastRow, decimal(bytes, period, periodEnd));
    if (bodyStart === end || !perfFrame(textOf(bytes, bodyStart, end))) return;
    this.stacks.open(this.lastRow);
    this.stacks.addPerfFrame(line, bodyStart);
  }

  private meaningOf(printed: string): Meaning {
    if (/^PERF_RECORD_SWITCH(_CPU_WIDE)?$/.test(printed)) {
      if (printed === 'PERF_RECORD_SWITCH') this.sink.coverage.perTask = true;
      return this.events.kind(printed, switchFields);
    }
    if (printed.startsWith('PERF_RECORD_')) return 'side record';
    const isName = printed.length <= MAX_EVENT_NAME && /^\w.*:$/.test(printed);
    if (!isName) return 'unknown';
    const name = plainName(printed.slice(0, -1));
    const meaning = this.events.kind(name, sampleFields, ['ip', 'symbol', 'module']);
    const isTracepoint =
      /^[\w-]+:\w/.test(withoutModifiers(printed.slice(0, -1))) ||
      meaning.type.kind !== OTHER_EVENT;
    if (!isTracepoint) {
      const isOffCpu = name === 'offcpu-time';
      const unit = this.showsPeriod ? unitOfEvent(name) : 'samples';
      this.sink.stacks.samplings.set(meaning.type.id, { unit, isOffCpu, isUntimed: isOffCpu });
    }
    return meaning;
  }

  /** `IN`, `OUT` or `OUT preempt`; a CPU-wide record goes on with `next pid/tid: 19/19`. */
  private storeSwitch({ bytes, end }: Lines, { bodyStart }: Heading, name: string): boolean {
    const { args } = this.sink;
    const { out, preempt, otherTid } = SWITCH_RECORD;
    const isOut = hasAt(bytes, bodyStart, end, OUT);
    if (!isOut && !hasAt(bytes, bodyStart, end, IN)) return false;
    if (name !== 'PERF_RECORD_SWITCH') {
      let tid = end;
      while (tid > bodyStart && bytes[tid - 1] !== Char.Slash) tid--;
      if (numberEnd(bytes, tid, end, 10) !== end) return false;
      args[otherTid.at] = this.globalId(intValue(bytes, tid, end, 10));
    }
    args[out.at] = Number(isOut);
    args[preempt.at] = Number(hasAt(bytes, bodyStart, end, PREEMPTED));
    return true;
  }

  /** Records that are no events. LOST_SAMPLES repeats what LOST has said. */
  private readSideRecord(line: Lines, heading: Heading): boolean {
    const { sink } = this;
    const text = textOf(line.bytes, heading.eventStart, line.end);
    const lost = /^PERF_RECORD_LOST lost (\d{1,15})$/.exec(text);
    if (lost) sink.loss(heading.cpu, Number(lost[1]));
    const task =
      /^PERF_RECORD_COMM(?: exec)?: (?<name>.{0,64}):(?<pid>\d{1,9})\/(?<tid>\d{1,9})$/.exec(
        text,
      ) ?? /^PERF_RECORD_FORK\((?<pid>\d{1,9}):(?<tid>\d{1,9})\)/.exec(text);
    if (task?.groups) {
      const { name = '', pid, tid } = task.groups;
      const { seconds, nanoseconds } = heading;
      // Tasks that were there before the recording are listed at time 0.
      const time = seconds + nanoseconds > 0 ? sink.clock.fromSeconds(seconds, nanoseconds) : NaN;
      const [globalTid, globalPid] = [tid, pid].map((id) => this.globalId(Number(id)));
      if (globalTid >= 0) sink.describeTask(globalTid, globalPid, sink.strings.intern(name), time);
    }
    return true;
  }
}
