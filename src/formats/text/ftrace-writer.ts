import type { Context } from '../../base/event-context';
import type { ByteSource } from '../../trace/byte-source';
import type { Field } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import type { Row } from '../../trace/trace';
import { ByteMemo } from './byte-memo';
import {
  EventWriter,
  NO_ROW,
  type DialectWriter,
  type PartWriter,
  type PrintedEvent,
} from './event-writer';
import { splitFields } from './fields';
import { parseFtraceHeading } from './ftrace-heading';
import type { Heading, HeadingParser } from './heading';
import type { Lines } from './lines';
import { Char } from './scan';
import { isFtraceFrame, TextStacks } from './stacks';
import { noiseSplitter, SAMPLE_FORMS } from './tracer-forms';
import { TracerWriter } from './tracer-writer';

type Meaning = PrintedEvent | 'unnamed' | 'kernel stack' | 'user stack' | 'unknown';

type StackPart = 'none' | 'kernel' | 'user';

/** What a stack may belong to. */
interface Lane {
  row: Row;
  /** The outermost part of that row's stack that has come. */
  stack: StackPart;
  /** An earlier row whose stack has not come. */
  interrupted: Row;
}

const CONTEXTS = 5;
const EVENT = /^([^\s(+]+)(\+0x\w+\/0x\w+)?( \[\w+\])?:$/;

/** What printk, journald and rsyslog say when the log could not keep up. */
const LOG_OVERRUN =
  /\*\* \d+ printk messages dropped \*\*|Missed \d+ kernel messages|kmsg buffer overrun|messages lost due to rate-limiting/;
/** function_graph marks where an interrupt begins and ends. */
const INTERRUPT_MARK = /(==========>|<==========) \|$/;

const argumentFields = (body: string) => splitFields(body.replace(/\)$/, ''));

function callFields(body: string): Field[] {
  const [callee, caller] = body.split(' <-');
  const fields = [{ name: 'ip', value: callee.trim() }];
  return caller ? [...fields, { name: 'parent_ip', value: caller.trim() }] : fields;
}

/** Lines of tracefs and of `trace-cmd report`. */
export class FtraceWriter implements DialectWriter {
  readonly inParts: PartWriter | undefined;
  private readonly events: EventWriter;
  private readonly tracers: TracerWriter;
  private functionCall: PrintedEvent | undefined;
  private readonly meanings = new ByteMemo((printed) => this.meaningOf(printed));
  /** By CPU and context, since an interrupt can come between an event and its stack. */
  private readonly lanes: Lane[] = [];
  private readonly stacks: TextStacks;
  private inStack: StackPart = 'none';
  private isPadded: boolean | undefined;

  constructor(
    private readonly sink: TraceSink,
    source: ByteSource,
    private readonly parse: HeadingParser = parseFtraceHeading,
    tracerForms = SAMPLE_FORMS,
  ) {
    this.events = new EventWriter(sink, source, parse);
    this.tracers = new TracerWriter(sink, source, parse, tracerForms);
    this.stacks = new TextStacks(sink.stacks);
    // function_graph's lines depend on those before them.
    if (parse === parseFtraceHeading)
      this.inParts = this.events.inParts({
        namesAreTimed: false,
        took: (row, cpu, context) => this.follow(this.laneOf(cpu, context), row),
      });
  }

  /** Only trace-cmd pads the names of events. */
  get format(): string {
    return this.isPadded || this.sink.facts.pluginStates ? 'trace-cmd report' : 'ftrace text';
  }

  writeEvent(line: Lines, heading: Heading): boolean {
    const meaning = this.meanings.get(line, heading.eventStart, heading.eventEnd);
    const lane = this.laneOf(heading.cpu, heading.context);
    this.inStack = 'none';
    if (typeof meaning === 'string' && meaning !== 'unnamed') {
      if (meaning === 'unknown') return false;
      return this.openStack(lane, line, meaning === 'user stack');
    }
    if (heading.eventStart === line.end) return false;
    const row =
      typeof meaning === 'string'
        ? this.writeUnnamed(line, heading)
        : this.events.write(meaning, line, heading);
    this.follow(lane, row);
    if (row === NO_ROW) return INTERRUPT_MARK.test(line.text);
    this.isPadded ??= heading.bodyStart - heading.eventEnd > 1;
    // The kernel looks the name up when the text is printed, so it belongs to no time.
    this.events.describeTask(line, heading, NaN);
    return true;
  }

  writeOther(line: Lines): boolean {
    if (this.inStack !== 'none' && isFtraceFrame(line)) {
      this.stacks.addFtraceFrame(line, this.inStack === 'user');
      return true;
    }
    if (!LOG_OVERRUN.test(line.text)) return false;
    const cpus = new Set(this.lanes.flatMap((_, key) => Math.floor(key / CONTEXTS)));
    for (const cpu of cpus) this.sink.loss(cpu, null);
    return true;
  }

  finish(): void {
    this.stacks.close();
  }

  private writeUnnamed(line: Lines, heading: Heading): Row {
    const isCall = this.parse === parseFtraceHeading && line.bytes[heading.bodyStart] > Char.Colon;
    const row = isCall ? NO_ROW : this.tracers.write(line, heading);
    if (row !== NO_ROW || this.parse !== parseFtraceHeading) return row;
    this.functionCall ??= this.events.kind('function', callFields);
    return this.events.write(this.functionCall, line, heading);
  }

  /** The next stack in the lane is the row's. */
  private follow(lane: Lane, row: Row): void {
    if (lane.stack === 'none') lane.interrupted = lane.row;
    lane.row = row;
    lane.stack = this.inStack = 'none';
  }

  private laneOf(cpu: number, context: Context): Lane {
    return (this.lanes[cpu * CONTEXTS + context] ??= {
      row: NO_ROW,
      stack: 'none',
      interrupted: NO_ROW,
    });
  }

  /** Returns whether the stack has an event to belong to. */
  private openStack(lane: Lane, line: Lines, isUser: boolean): boolean {
    if (isUser && lane.stack === 'user') return false;
    // Text without flags does not show that the events in between were an interrupt's.
    if (!isUser && lane.stack !== 'none') [lane.row, lane.interrupted] = [lane.interrupted, NO_ROW];
    lane.stack = lane.row === NO_ROW ? 'none' : isUser ? 'user' : 'kernel';
    if (lane.row === NO_ROW) return false;
    this.inStack = lane.stack;
    this.stacks.open(lane.row);
    this.stacks.addRawFrames(line);
    return true;
  }

  private meaningOf(printed: string): Meaning {
    if (printed === '') return 'unnamed';
    if (/^(<stack trace>|kernel_stack:)$/.test(printed)) return 'kernel stack';
    if (/^(<user stack trace>|user_stack:)$/.test(printed)) return 'user stack';
    const [, call, mark] = /^sys_(\w+)(\(| -> )$/.exec(printed) ?? [];
    if (mark === '(') return this.events.kind(`sys_enter_${call}`, argumentFields, []);
    if (mark)
      return this.events.kind(`sys_exit_${call}`, (value) => [{ name: 'ret', value }], ['ret']);
    const name = EVENT.exec(printed)?.[1];
    if (!name) return 'unknown';
    // Where symbols are hidden, old kernels print 0 for the function that wrote a marker.
    return this.events.kind(name === '0' ? 'tracing_mark_write' : name, noiseSplitter(name));
  }
}
