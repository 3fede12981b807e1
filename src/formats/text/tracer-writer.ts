import type { ByteSource } from '../../trace/byte-source';
import type { EventType } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import type { Row } from '../../trace/trace';
import { NO_ROW } from './event-writer';
import { Heading, type HeadingParser } from './heading';
import { lineAt, type Lines } from './lines';
import { textOf } from './scan';
import { fieldsOfMatch, TRACER_SWITCH, TRACER_WAKEUP, type TracerForm } from './tracer-forms';

/** Reaches past a stack, to the tracepoint that fired together with a tracer's own entry. */
const NEARBY_BYTES = 1 << 13;
const UNKNOWN_NAME = '<...>';

const ONE_WAIT = {
  kind: 'partial-coverage',
  message:
    'A wakeup tracer keeps one wait, the longest that it timed, and no other switch of its own. What ran meanwhile is known only between sched_switch events.',
  command: 'echo 1 > /sys/kernel/tracing/events/sched/enable',
};

const bodyOf = ({ bytes, end }: Lines, { bodyStart }: Heading) => textOf(bytes, bodyStart, end);

/** Writes the lines that a tracer prints itself, which have no event's name. */
export class TracerWriter {
  private readonly types = new Map<string, EventType>();

  constructor(
    private readonly sink: TraceSink,
    private readonly source: ByteSource,
    private readonly parseHeading: HeadingParser,
    private readonly forms: TracerForm[],
  ) {}

  write(line: Lines, heading: Heading): Row {
    const { sink } = this;
    const body = bodyOf(line, heading);
    for (const form of this.forms) {
      const values = form.pattern.exec(body)?.groups;
      if (!values) continue;
      const type = this.typeOf(this.nameOf(form, values, line.offset), form.pattern, values);
      for (const { field, kind, at } of type.slots) {
        const value = values[field];
        if (kind === 'int') sink.args[at] = parseInt(value, 10);
        else if (kind === 'state') sink.args[at] = ~sink.strings.intern(value);
        else sink.args[at] = value === UNKNOWN_NAME ? 0 : sink.strings.intern(value);
      }
      const time = sink.clock.fromSeconds(heading.seconds, heading.nanoseconds);
      return sink.event(type, time, heading.cpu, heading.tid, heading.context, line.offset);
    }
    return NO_ROW;
  }

  /** Where the tracepoint was enabled too, the tracer's entry keeps its own name and counts for nothing. */
  private nameOf(form: TracerForm, values: Record<string, string>, offset: number): string {
    if (form !== TRACER_WAKEUP && form !== TRACER_SWITCH) return form.name;
    this.sink.facts.wakeupTracer = true;
    this.sink.notice(ONE_WAIT);
    const from = Math.max(0, offset - NEARBY_BYTES);
    const bytes = this.source.read(from, offset - from + NEARBY_BYTES);
    const nearby = textOf(bytes, 0, bytes.length);
    if (form === TRACER_WAKEUP) {
      return RegExp(`sched_wakeup: .* pid=${values.pid} `).test(nearby) ? 'wakeup' : form.name;
    }
    const tracepoint = `sched_switch: .* prev_pid=${values.prev_pid} .* next_pid=${values.next_pid} `;
    return RegExp(tracepoint).test(nearby) ? 'context_switch' : form.name;
  }

  private typeOf(name: string, pattern: RegExp, values: Record<string, string>): EventType {
    let type = this.types.get(name);
    if (!type) {
      const fields = (offset: number) => {
        const line = lineAt(this.source, offset);
        const heading = new Heading();
        return this.parseHeading(line, heading)
          ? fieldsOfMatch(pattern, bodyOf(line, heading))
          : [];
      };
      type = this.sink.declareType({ name, fieldNames: Object.keys(values), fields });
      this.types.set(name, type);
    }
    return type;
  }
}
