import type { EventType, Slot } from '../../trace/event-type';
import { ABSENT } from '../../trace/known-events';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import type { FieldFormat } from './event-format';
import { NAME_BYTES, NameCache } from './name-cache';
import type { Chunk } from './places';
import { unsignedAt } from './printk';
import type { TracingData } from './tracing-data';

const NEWLINE = 10;
/** The records of this many events stay in the processor's cache until they are copied. */
const QUEUE_EVENTS = 128;

/** What the fillers of one recording share. */
export class Filling {
  readonly names: NameCache;
  /** Those that may have events queued. */
  readonly waiting: SlotFiller[] = [];

  constructor(
    readonly sink: TraceSink,
    readonly tracing: TracingData,
  ) {
    this.names = new NameCache(sink.strings);
  }

  /** Call before the chunk's bytes are given up. */
  endChunk(chunk: Chunk): void {
    for (const filler of this.waiting.splice(0)) filler.fill(chunk);
  }
}

/** From an offset in the record to a slot. */
interface Copy {
  offset: number;
  slot: number;
}

/**
 * Copies the fields of one event type into their slots. It queues events and then takes one field at
 * a time, since a loop over each event's own fields would mispredict at every change of type.
 */
export class SlotFiller {
  private readonly words: Copy[] = [];
  private readonly taskNames: Copy[] = [];
  /** Fields that take more than a plain copy. */
  private readonly oddSlots: { slot: Slot; field: FieldFormat }[] = [];
  private readonly absentSlots: number[];
  /** For each queued event: where its record starts and ends, and where its slots start. */
  private readonly starts = new Int32Array(QUEUE_EVENTS);
  private readonly ends = new Int32Array(QUEUE_EVENTS);
  private readonly targets = new Int32Array(QUEUE_EVENTS);
  private count = 0;

  constructor(
    type: EventType,
    fields: ReadonlyMap<string, FieldFormat>,
    private readonly filling: Filling,
  ) {
    for (const slot of type.slots) this.plan(slot, fields.get(slot.field)!);
    const copied = [...this.words, ...this.taskNames].map(({ slot }) => slot);
    this.absentSlots = [...Array(type.width).keys()].filter((slot) => !copied.includes(slot));
  }

  /** For the sink's latest event, whose record lies between `at` and `end`. */
  queue(chunk: Chunk, at: number, end: number): void {
    const index = this.count++;
    this.starts[index] = at;
    this.ends[index] = end;
    this.targets[index] = this.filling.sink.latestSlots;
    if (index === 0) this.filling.waiting.push(this);
    else if (index === QUEUE_EVENTS - 1) this.fill(chunk);
  }

  fill(chunk: Chunk): void {
    if (this.count === 0) return;
    const { slots } = this.filling.sink;
    for (const slot of this.absentSlots) this.markAbsent(slot, slots);
    for (const copy of this.words) this.copyWords(copy, chunk, slots);
    for (const copy of this.taskNames) this.copyNames(copy, chunk, slots);
    for (const { slot, field } of this.oddSlots) this.copyOdd(slot, field, chunk, slots);
    this.count = 0;
  }

  private markAbsent(slot: number, slots: Int32Array): void {
    const { targets, count } = this;
    for (let index = 0; index < count; index++) slots[targets[index] + slot] = ABSENT;
  }

  private copyWords({ offset, slot }: Copy, { view }: Chunk, slots: Int32Array): void {
    const { starts, targets, count } = this;
    // A byte order that is not a constant would be tested at each read.
    if (this.filling.tracing.little) {
      for (let index = 0; index < count; index++)
        slots[(targets[index] + slot) | 0] = view.getInt32((starts[index] + offset) | 0, true);
    } else {
      for (let index = 0; index < count; index++)
        slots[targets[index] + slot] = view.getInt32(starts[index] + offset, false);
    }
  }

  private copyNames({ offset, slot }: Copy, chunk: Chunk, slots: Int32Array): void {
    const { starts, targets, count } = this;
    const { names } = this.filling;
    for (let index = 0; index < count; index++) {
      slots[targets[index] + slot] = names.intern(chunk, (starts[index] + offset) | 0);
    }
  }

  private copyOdd(slot: Slot, field: FieldFormat, chunk: Chunk, slots: Int32Array): void {
    for (let index = 0; index < this.count; index++) {
      const at = this.starts[index];
      const target = this.targets[index] + slot.at;
      if (slot.kind === 'string') slots[target] = this.text(field, chunk, at, this.ends[index]);
      else if (slot.kind !== 'word') slots[target] = this.narrowInteger(field, chunk, at);
      else {
        slots[target] = 0;
        slots[target + 1] = this.narrowInteger(field, chunk, at);
      }
    }
  }

  private plan(slot: Slot, field: FieldFormat): void {
    const { offset, size, isArray, storage } = field;
    const isScalar = !isArray && [1, 2, 4, 8].includes(size);
    const [high, low] = this.filling.tracing.little ? [offset + 4, offset] : [offset, offset + 4];
    if (slot.kind === 'string') {
      const isInline = storage === 'inline';
      if (isInline && size === NAME_BYTES) this.taskNames.push({ offset, slot: slot.at });
      else if (isInline ? isArray || isScalar : size === 4) this.oddSlots.push({ slot, field });
    } else if (!isScalar) return;
    else if (slot.kind === 'word' && size === 8)
      this.words.push({ offset: high, slot: slot.at }, { offset: low, slot: slot.at + 1 });
    else if (slot.kind === 'word' || size < 4) this.oddSlots.push({ slot, field });
    else this.words.push({ offset: size === 8 ? low : offset, slot: slot.at });
  }

  private narrowInteger(
    { offset, size, signed }: FieldFormat,
    { view }: Chunk,
    at: number,
  ): number {
    const start = at + offset;
    const { little } = this.filling.tracing;
    if (size === 1) return signed ? view.getInt8(start) : view.getUint8(start);
    if (size === 4) return view.getInt32(start, little);
    return signed ? view.getInt16(start, little) : view.getUint16(start, little);
  }

  private text(field: FieldFormat, { bytes, view }: Chunk, at: number, end: number): StringId {
    const { sink, tracing } = this.filling;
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
