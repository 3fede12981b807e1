import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, Slot } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import { KERNEL_SPACE, unitOfEvent, UNKNOWN_SPACE } from '../../trace/stacks';
import type { StringId } from '../../trace/string-table';
import { UNKNOWN_TID, type Row } from '../../trace/trace';
import { integerIn } from './bind';
import { stacksIn, type StoredEvents } from './stored-events';
import type { Field } from './field';
import { elementsOf, fieldText } from './field-text';
import type { EventLayout } from './layout';

/** From here up, the low half of an entry in perf's call chain says whose frames follow. */
const FIRST_CHAIN_MARK = -4095;

/** Walks to an element of an array that was walked, and leaves the cursor after the event. */
function elementAt(array: Field, index: number): Field | undefined {
  if (index >= array.length()) return undefined;
  const { cursor, children } = array;
  const after = cursor.bit;
  cursor.bit = array.position;
  for (let walked = 0; walked <= index; walked++) children[0].walk();
  cursor.bit = after;
  return children[0];
}

/** Writes the events of one declaration to the sink. */
export class EventWriter {
  private readonly type: EventType;
  private readonly slots: (Slot & { source: Field })[];
  private readonly tid: Field | undefined;
  private readonly pid: Field | undefined;
  private readonly taskName: Field | undefined;
  private readonly cpu: Field | undefined;
  private readonly flags: Field | undefined;
  private readonly stacks: Field[];
  private readonly period: Field | undefined;
  /** perf's sample has the ids of the recorder's pid namespace. */
  private readonly sampleTid: Field | undefined;

  /** Ids inside a pid namespace (`vtid`) are used only when no kernel trace could contradict them. */
  constructor(
    readonly layout: EventLayout,
    private readonly sink: TraceSink,
    stored: StoredEvents,
    usesVirtualIds: boolean,
  ) {
    const { name, payload, contexts } = layout;
    this.type = sink.declareType({
      name,
      fieldNames: payload?.children.map((field) => field.name) ?? [],
      fields: (offset) => stored.fields(offset),
    });
    this.slots = this.type.slots.flatMap((slot) => {
      const source = payload!.member(slot.field)!;
      const holdsIntegers = source.type.kind === 'array' && source.children[0].integer;
      const holdsNumber =
        slot.element === undefined ? integerIn(payload, slot.field) : holdsIntegers;
      const fits = slot.kind === 'string' ? source.isText : holdsNumber;
      return fits ? { ...slot, source } : [];
    });
    const id = (field: string) =>
      contexts
        .map((context) => integerIn(context, field, ...(usesVirtualIds ? [`v${field}`] : [])))
        .find(Boolean);
    this.tid = id('tid') ?? integerIn(payload, 'common_pid', 'perf_tid');
    this.pid = id('pid') ?? integerIn(payload, 'perf_pid');
    this.sampleTid = integerIn(payload, 'perf_tid');
    this.taskName = contexts.map((part) => part.member('procname')).find((field) => field?.isText);
    this.cpu = integerIn(payload, 'perf_cpu');
    this.flags = integerIn(payload, 'common_flags');
    this.stacks = stacksIn(layout);
    // perf's conversion keeps a tracepoint's common fields, and a counter's sample has none.
    this.period = this.flags ? undefined : integerIn(payload, 'perf_period');
    if (this.period)
      sink.stacks.samplings.set(this.type.id, { unit: unitOfEvent(name.replace(/:\w+$/, '')) });
  }

  /** Call when the event has been walked. */
  write(time: number, packetCpu: number, offset: number): void {
    const { sink } = this;
    const { args } = sink;
    for (const { kind, at, element, source: field } of this.slots) {
      const source = element === undefined ? field : elementAt(field, element);
      if (!source) continue;
      if (kind === 'string') args[at] = this.intern(source);
      else if (kind === 'word') {
        args[at] = source.high();
        args[at + 1] = source.low();
      } else args[at] = source.bits < 32 ? source.value() : source.low();
    }
    const tid = this.tid ? this.tid.value() : UNKNOWN_TID;
    const context = this.flags ? contextOfFlags(this.flags.low()) : Context.Unknown;
    const row = sink.event(this.type, time, this.cpu?.value() ?? packetCpu, tid, context, offset);
    if (this.stacks.length > 0) this.writeStack(row);
    if (this.period) sink.stacks.setPeriod(row, this.period.value());
    if (tid > 0 && (this.pid || this.taskName)) this.describeTask(tid, time);
  }

  /** CTF has no mappings, so of a user frame only the address is known. */
  private writeStack(row: Row): void {
    const { stacks } = this.sink;
    const { cursor } = this.stacks[0];
    const after = cursor.bit;
    for (const stack of this.stacks) {
      let isReturn = false;
      for (const element of elementsOf(stack)) {
        const [high, low] = [element.high() | 0, element.low() | 0];
        const isMark = high === -1 && low < 0 && low >= FIRST_CHAIN_MARK;
        const isKernel = high < 0 || stack.name.includes('kernel');
        if (!isMark)
          stacks.pushAddress(isKernel ? KERNEL_SPACE : UNKNOWN_SPACE, high, low, isReturn);
        isReturn = !isMark;
      }
    }
    cursor.bit = after;
    stacks.attach(row);
  }

  private describeTask(tid: number, time: number): void {
    const isGlobal = !this.sampleTid || this.sampleTid.value() === tid;
    const pid = this.pid && isGlobal ? this.pid.value() : UNKNOWN_TID;
    this.sink.describeTask(tid, pid, this.taskName ? this.intern(this.taskName) : 0, time);
  }

  private intern(text: Field): StringId {
    if (text.encoding) return this.sink.strings.intern(fieldText(text));
    return this.sink.strings.internBytes(text.cursor.bytes, text.position >>> 3, text.textEnd());
  }
}
