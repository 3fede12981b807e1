import { MAX_SLOTS } from '../../trace/batch-layout';
import { MAX_TYPES, type EventType } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { copySteps, offsetOf, slotOf, takeOf, type SlotSource } from './copy-steps';
import type { FieldFormat } from './event-format';
import { NAME_BYTES, Take } from './layout';
import { entryOf, NameCache } from './name-cache';
import { unsignedAt } from './printk';
import type { Stage } from './stage';
import type { TracingData } from './tracing-data';

const NEWLINE = 10;
/** Capacity for one type's steps: a step for each slot, and a 0 after the last. */
const STEPS_PER_TYPE = MAX_SLOTS + 1;

/** An element of an inline array, as a field of its own. Any other field is left as it is. */
function elementOf(field: FieldFormat, index: number | undefined): FieldFormat {
  if (index === undefined || field.storage !== 'inline' || index >= field.length) return field;
  const size = field.size / field.length;
  return { ...field, isArray: false, size, offset: field.offset + index * size };
}

/** Copies the fields of staged records into their events' slots. */
export class SlotFiller {
  private readonly steps = new Int32Array(STEPS_PER_TYPE * MAX_TYPES);
  /** By the type's id. */
  private readonly oddFields: SlotSource[][] = [];
  private readonly names: NameCache;

  constructor(
    readonly sink: TraceSink,
    readonly tracing: TracingData,
    readonly stage: Stage,
  ) {
    this.names = new NameCache(sink.strings, stage);
  }

  /** Call before the type's first event. */
  plan(type: EventType, fields: ReadonlyMap<string, FieldFormat>): void {
    const sources = type.slots.map((slot) => ({
      slot,
      field: elementOf(fields.get(slot.field)!, slot.element),
    }));
    const { steps, odd } = copySteps(sources, this.tracing.little);
    this.steps.set(steps, STEPS_PER_TYPE * type.id);
    this.oddFields[type.id] = odd;
  }

  /** With their final 0. Undefined for a type with a field that takes more than a copy. */
  plainStepsOf({ id }: EventType): Int32Array | undefined {
    const first = STEPS_PER_TYPE * id;
    return this.oddFields[id].length > 0
      ? undefined
      : this.steps.subarray(first, first + STEPS_PER_TYPE);
  }

  /**
   * For the sink's latest event, whose record lies between `at` and `end`. It is in one piece, too long
   * for V8 to inline, so that the readers' small functions are inlined instead.
   */
  readonly fill = (typeId: number, at: number, end: number): void => {
    const { steps, names } = this;
    const { entries } = names;
    const { latestSlots } = this.sink;
    const { slots } = this.sink.batch;
    const { view } = this.stage;
    const { little } = this.tracing;
    for (let index = STEPS_PER_TYPE * typeId; steps[index] !== 0; index++) {
      const step = steps[index];
      const take = takeOf(step);
      const target = latestSlots + slotOf(step);
      const start = at + offsetOf(step);
      if (take === Take.Word) slots[target] = view.getInt32(start, little);
      else if (take === Take.Odd) this.copyOdd(this.oddFields[typeId][offsetOf(step)], at, end);
      else {
        const a = view.getInt32(start, true);
        const b = view.getInt32(start + 4, true);
        const c = view.getInt32(start + 8, true);
        const d = view.getInt32(start + 12, true);
        const entry = entryOf(a, b, c, d);
        const isCached =
          entries[entry] === a &&
          entries[entry + 1] === b &&
          entries[entry + 2] === c &&
          entries[entry + 3] === d;
        if (!isCached) names.store(start, entry);
        slots[target] = entries[entry + 4];
        if (take === Take.TaskName) continue;
        slots[target - 1] = view.getInt32(start + NAME_BYTES, little);
        slots[target + 1] = view.getInt32(start + NAME_BYTES + 4, little);
      }
    }
  };

  private copyOdd({ slot, field }: SlotSource, at: number, end: number): void {
    const { latestSlots } = this.sink;
    const { slots } = this.sink.batch;
    const target = latestSlots + slot.at;
    if (slot.kind === 'string') slots[target] = this.text(field, at, end);
    else if (slot.kind !== 'word') slots[target] = this.narrowInteger(field, at);
    else {
      slots[target] = 0;
      slots[target + 1] = this.narrowInteger(field, at);
    }
  }

  private narrowInteger({ offset, size, signed }: FieldFormat, at: number): number {
    const { view } = this.stage;
    const start = at + offset;
    const { little } = this.tracing;
    if (size === 1) return signed ? view.getInt8(start) : view.getUint8(start);
    if (size === 4) return view.getInt32(start, little);
    return signed ? view.getInt16(start, little) : view.getUint16(start, little);
  }

  private text(field: FieldFormat, at: number, end: number): StringId {
    const { sink, tracing } = this;
    const { bytes, view } = this.stage;
    let start = at + field.offset;
    if (!field.isArray) {
      const address = unsignedAt(bytes, start, field.size, tracing.little);
      return sink.strings.intern(tracing.strings.get(address) ?? '');
    }
    let limit = field.size > 0 ? start + field.size : end;
    if (field.storage !== 'inline') {
      const location = view.getUint32(start, tracing.little);
      start = (field.storage === '__rel_loc' ? start + 4 : at) + (location & 0xffff);
      limit = Math.min(start + (location >>> 16), end);
    } else if (field.size === 0) {
      // The kernel ends each trace marker with a line break.
      for (limit = start; limit < end && bytes[limit] !== 0;) limit++;
      if (limit > start && bytes[limit - 1] === NEWLINE) limit--;
    }
    return sink.strings.internBytes(bytes, start, limit);
  }
}
