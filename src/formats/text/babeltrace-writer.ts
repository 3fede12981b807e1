import { Context, contextOfFlags } from '../../base/event-context';
import { InputError } from '../../base/input-error';
import type { ByteSource } from '../../trace/byte-source';
import type { EventType, Field, Slot } from '../../trace/event-type';
import { ABSENT } from '../../trace/event-kind';
import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../trace/trace';
import { BabeltraceFields } from './babeltrace-fields';
import { parseBabeltraceHeading } from './babeltrace-heading';
import { ByteMemo } from './byte-memo';
import type { DialectWriter } from './event-writer';
import { Heading } from './heading';
import { lineAt, type Lines } from './lines';
import { highValue, intValue, numberEnd } from './numbers';
import { bytesOf, Char, find, textOf } from './scan';

interface Kind {
  type: EventType;
  /** `label` stands before the slot's value within an array. */
  slots: { slot: Slot; name: Uint8Array; label: Uint8Array | undefined }[];
  /** CTF written by perf has the CPU and the task in the payload, and the kernel's field names. */
  isFromPerf: boolean;
}

/** With a domain in the column, as `--fields=all` prints it, the trace's name may be joined to the host's. */
const HOST = /^(?!(?:.*:)?(?:kernel|ust)(?::|$))([\w.-]+)(:|$)/;
const DAY_SECONDS = 86_400;
const CPU = bytesOf('cpu_id');
const TID = bytesOf('tid');
const PID = bytesOf('pid');
const NAME = bytesOf('procname');
const PERF_CPU = bytesOf('perf_cpu');
const PERF_TID = bytesOf('perf_tid');
const PERF_PID = bytesOf('perf_pid');
const FLAGS = bytesOf('common_flags');
/** An enumeration is printed as `( "TASK_DEAD" : container = 128 )`, and only the number is right. */
const CONTAINER = bytesOf('container = ');
const DISCARDED = /(?:WARNING:|\[warning\]) Tracer discarded (\d{1,15}) events? /;

/** Lines of babeltrace 1 and 2. */
export class BabeltraceWriter implements DialectWriter {
  readonly format = 'babeltrace text';
  private readonly fields = new BabeltraceFields();
  private readonly kinds = new Map<string, Kind>();
  private readonly kindsByBytes = new ByteMemo((printed) =>
    this.kindOf(printed.slice(this.namePrefix.length)),
  );
  private lastSeconds = 0;
  private days = 0;

  constructor(
    private readonly sink: TraceSink,
    private readonly source: ByteSource,
    /** What is printed at the start of every event's name, and is no part of it. */
    private readonly namePrefix: string,
  ) {}

  writeEvent(line: Lines, heading: Heading): boolean {
    const { bytes, end, offset } = line;
    const { sink, fields } = this;
    if (!fields.split(line, heading.bodyStart, end)) return this.writeOther(line);
    const { type, slots, isFromPerf } = this.kindsByBytes.get(
      line,
      heading.eventStart,
      heading.eventEnd,
    );
    const limit = isFromPerf ? fields.count : fields.payload;
    const streamCpu = this.int(this.cpuField(), UNKNOWN_CPU);
    const cpu = isFromPerf ? this.int(fields.indexOf(PERF_CPU, 0, limit), streamCpu) : streamCpu;
    if (cpu >>> 0 >= MAX_CPUS && cpu !== UNKNOWN_CPU) return false;
    if (!this.storeSlots(slots)) return false;

    const time = this.timeOf(heading);
    const tid = this.int(fields.indexOf(isFromPerf ? PERF_TID : TID, 0, limit), UNKNOWN_TID);
    const flags = isFromPerf ? this.int(fields.indexOf(FLAGS, 0, limit), ABSENT) : ABSENT;
    const context = flags === ABSENT ? Context.Unknown : contextOfFlags(flags);
    const row = sink.event(type, time, cpu, Math.max(tid, UNKNOWN_TID), context, offset);
    if (tid > 0) {
      const pid = this.int(fields.indexOf(isFromPerf ? PERF_PID : PID, 0, limit), UNKNOWN_TID);
      sink.describeTask(tid, pid, this.string(fields.indexOf(NAME, 0, limit)), time);
    }
    if (row === 0)
      sink.facts.host = HOST.exec(textOf(bytes, heading.taskStart, heading.taskEnd))?.[1];
    return true;
  }

  /** With `2>&1` the warnings land anywhere, even within an event, so only their total is of use. */
  writeOther(line: Lines): boolean {
    const warning = DISCARDED.exec(line.text);
    if (warning) this.sink.loss(UNKNOWN_CPU, Number(warning[1]));
    return warning?.index === 0;
  }

  /** Without its name, the CPU is the one field that babeltrace prints of a packet's context. */
  private cpuField(): number {
    const { fields } = this;
    const isBare = fields.payload > 0 && fields.packetFields === 1 && !fields.isNamed(0);
    return isBare ? 0 : fields.indexOf(CPU, 0, fields.count);
  }

  /** babeltrace prints in time order, so a time of day that falls by hours has passed midnight. */
  private timeOf({ seconds, nanoseconds }: Heading): number {
    const isTimeOfDay = this.lastSeconds < DAY_SECONDS;
    if (isTimeOfDay && seconds < this.lastSeconds - DAY_SECONDS / 2) this.days++;
    this.lastSeconds = seconds;
    return this.sink.clock.fromSeconds(seconds + this.days * DAY_SECONDS, nanoseconds);
  }

  /** False if a field is missing that the first event of this type had. */
  private storeSlots(slots: Kind['slots']): boolean {
    const { fields, sink } = this;
    for (const { slot, name, label } of slots) {
      const index = fields.indexOf(name, fields.payload, fields.count);
      if (index < 0) {
        sink.discardArgs();
        return false;
      }
      if (slot.kind === 'string') sink.args[slot.at] = this.string(index);
      else if (slot.kind === 'word') {
        sink.args[slot.at] = this.int(index, ABSENT, label, highValue);
        sink.args[slot.at + 1] = this.int(index, ABSENT, label);
      } else {
        const value = this.int(index, ABSENT, label);
        sink.args[slot.at] = slot.kind === 'state' && value < 0 ? ABSENT : value;
      }
    }
    return true;
  }

  private int(index: number, missing: number, label?: Uint8Array, read = intValue): number {
    if (index < 0) return missing;
    const { bytes, valueStarts, valueEnds } = this.fields;
    let start = valueStarts[index];
    const before = bytes[start] === Char.OpenParen ? CONTAINER : label;
    if (before) {
      start = find(bytes, start, valueEnds[index], before);
      if (start < 0) return missing;
      start += before.length;
    }
    const end = numberEnd(bytes, start, valueEnds[index], 10);
    return end < 0 ? missing : read(bytes, start, end, 10);
  }

  private string(index: number): StringId {
    if (index < 0) return 0;
    const { fields } = this;
    const { strings } = this.sink;
    const start = fields.valueStarts[index];
    const end = fields.valueEnds[index] - 1;
    let plain = start + 1;
    while (plain < end && fields.bytes[plain] !== Char.Backslash) plain++;
    return plain === end && fields.bytes[start] === Char.Quote
      ? strings.internBytes(fields.bytes, start + 1, end)
      : strings.intern(fields.value(index));
  }

  /** Declares a type from the line at hand, which shows the fields that it has. */
  private kindOf(printed: string): Kind {
    const { fields, sink } = this;
    let kind = this.kinds.get(printed);
    if (kind) return kind;
    const length = fields.count - fields.payload;
    if (length > 0 && !fields.isNamed(fields.payload)) {
      throw new InputError(
        'This babeltrace text has values without the names of their fields, as --names prints them unless it lists "payload". Print it without that option, or open the CTF folder itself.',
      );
    }
    const fieldNames = Array.from({ length }, (_, index) => fields.name(fields.payload + index));
    const isFromPerf = fieldNames.includes('perf_tid') || fieldNames.includes('common_pid');
    if (!isFromPerf && /^(sched|lttng)_/.test(printed)) sink.facts.lttng ??= {};
    const name = isFromPerf ? printed.replace(/^[\w-]+:/, '') : printed;
    const type = sink.declareType({ name, fieldNames, fields: (offset) => this.fieldsAt(offset) });
    const slots = type.slots.map((slot) => ({
      slot,
      name: bytesOf(slot.field),
      label: slot.element === undefined ? undefined : bytesOf(`[${slot.element}] = `),
    }));
    this.kinds.set(printed, (kind = { type, slots, isFromPerf }));
    return kind;
  }

  private fieldsAt(offset: number): Field[] {
    const { fields } = this;
    const line = lineAt(this.source, offset);
    const heading = new Heading();
    if (!parseBabeltraceHeading(line, heading)) return [];
    fields.split(line, heading.bodyStart, line.end);
    const all = Array.from({ length: fields.count }, (_, index) => ({
      name: index < fields.payload ? `context.${fields.name(index)}` : fields.name(index),
      value: fields.value(index),
    }));
    const cpu = this.cpuField();
    const context = all.slice(0, fields.payload).filter((_, index) => index !== cpu);
    return [...all.slice(fields.payload), ...context];
  }
}
