import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, Field, Slot } from '../../trace/event-type';
import { ABSENT } from '../../trace/event-kind';
import { RENAME } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import { numberedEvent, type EventSchema, type FieldSchema } from './event-schemas';
import { Generic, GenericField, genericFields, schemaFields } from './field-text';
import type { PacketStore } from './packet-store';
import { BYTES, isWellFormed, Malformed, Wire } from './wire';

const FtraceEvent = { timestamp: 1, pid: 2, flags: 5, generic: 327 } as const;
/** GenericEventDescriptor, and the parts of protobuf's own DescriptorProto inside it. */
const Described = { number: 1, message: 2 } as const;
const Descriptor = { name: 1, field: 2 } as const;
const FieldDescriptor = { name: 1, number: 3, type: 5 } as const;
const UINT64_TYPE = 4;
const NEWLINE = 10;
/** With `symbolize_ksyms`, these hold an index into the trace's kernel symbols. */
const SYMBOL_FIELD = /^(caller|function|func)$/;

interface Declared {
  type: EventType;
  /** By field number, or for a generic event by the StringId of the name. */
  slots: Map<number, Slot>;
  /** By the field's number: the slots of an array's elements, by index. */
  elements: Map<number, Slot[]>;
  /** The slots whose field is 0 when it is left out. */
  zeroed: number[];
}

/** Newer kernels lack these two fields, so there a missing one is no 0. */
const mayBeLacking = ({ kind }: EventType, { field }: Slot) =>
  field === 'success' || (kind === RENAME && field === 'pid');

/** Perfetto hides a `void *` behind a small index, which starts again and again. It names nothing. */
const isInterned = ({ field }: Slot, { high, low }: Wire) =>
  high === 0 && low >>> 16 === 0 && (field === 'lock_addr' || field === 'uaddr');

/** The FtraceEvent messages of a bundle: all but those in `compact_sched`. */
export class FtraceEvents {
  /** Those of the bundle that is being read. */
  kernelSymbols: ReadonlyMap<number, string> = new Map();
  /** By the offset of each event that has a symbol field. */
  private readonly symbolsAt = new Map<number, ReadonlyMap<number, string>>();
  private readonly typesWithSymbols = new Set<EventType>();
  private readonly byNumber = new Map<number, Declared>();
  /** By the StringId of the name. */
  private readonly generic = new Map<number, Declared>();
  private readonly described = new Map<number, { name: string; schema: EventSchema }>();
  private readonly event = new Wire(new Uint8Array(0));
  private readonly payload = new Wire(new Uint8Array(0));
  private readonly genericField = new Wire(new Uint8Array(0));
  private number = 0;
  private tid = 0;
  private context: Context = Context.Unknown;

  constructor(
    private readonly sink: TraceSink,
    private readonly store: PacketStore,
  ) {}

  /** Perfetto 50 and later describe the events that they have no message for. */
  describe(entry: Wire): void {
    const schema = new Map<number, FieldSchema>();
    let number = 0;
    let name = '';
    while (entry.next()) {
      if (entry.field === Described.number) number = entry.low;
      if (entry.field !== Described.message) continue;
      for (const message = entry.message(); message.next();) {
        if (message.field === Descriptor.name) name = message.text;
        if (message.field === Descriptor.field) schema.set(...describedField(message.message()));
      }
    }
    if (name) this.described.set(number, { name, schema });
  }

  /** Takes up the event in the bundle's current field, and returns its time. */
  load(bundle: Wire): number {
    const { bytes } = bundle;
    const event = this.event.open(bytes, bundle.start, bundle.position);
    let time = NaN;
    this.number = this.tid = 0;
    this.context = Context.Unknown;
    while (event.next()) {
      if (event.type === BYTES) {
        this.number = event.field;
        this.payload.open(bytes, event.start, event.position);
      } else if (event.field === FtraceEvent.timestamp) {
        time = this.sink.clock.fromWords(event.high, event.low);
      } else if (event.field === FtraceEvent.pid) this.tid = event.low;
      else if (event.field === FtraceEvent.flags) this.context = contextOfFlags(event.low);
    }
    return this.number === 0 ? NaN : time;
  }

  /** Writes the event that was loaded. */
  write(time: number, cpu: number, offset: number): void {
    const type = this.number === FtraceEvent.generic ? this.fillGeneric() : this.fillNumbered();
    this.sink.event(type, time, cpu, this.tid, this.context, offset);
    if (this.kernelSymbols.size > 0 && this.typesWithSymbols.has(type))
      this.symbolsAt.set(offset, this.kernelSymbols);
  }

  private fillNumbered(): EventType {
    const { payload, number } = this;
    const { type, slots, elements, zeroed } =
      this.byNumber.get(number) ?? this.declareNumbered(number);
    if (type.slots.length === 0) return type;
    for (const at of zeroed) this.sink.args[at] = 0;
    // An array's elements follow each other, each under the array's number.
    for (let index = 0, last = 0; payload.next(); last = payload.field) {
      index = payload.field === last ? index + 1 : 0;
      this.fill(slots.get(payload.field) ?? elements.get(payload.field)?.[index], payload);
    }
    return type;
  }

  private fillGeneric(): EventType {
    const { payload, genericField: field } = this;
    const { bytes, position, end } = payload;
    if (!payload.find(Generic.name)) throw new Malformed();
    const name = this.intern(payload);
    payload.open(bytes, position, end);
    const { type, slots } = this.generic.get(name) ?? this.declareGeneric(name);
    while (slots.size > 0 && payload.find(Generic.field)) {
      let slot: Slot | undefined;
      for (field.open(bytes, payload.start, payload.position); field.next();) {
        if (field.field === GenericField.name) slot = slots.get(this.intern(field));
        else this.fill(slot, field);
      }
    }
    return type;
  }

  private fill(slot: Slot | undefined, wire: Wire): void {
    if (!slot) return;
    const { args } = this.sink;
    if (slot.kind === 'string') args[slot.at] = wire.type === BYTES ? this.intern(wire) : ABSENT;
    else if (wire.type === BYTES) args[slot.at] = ABSENT;
    else if (slot.kind === 'word') {
      args[slot.at] = wire.high;
      args[slot.at + 1] = isInterned(slot, wire) ? 0 : wire.low;
    } else args[slot.at] = wire.low;
  }

  /** A marker's text ends in a newline. */
  private intern({ bytes, start, position, type }: Wire): number {
    if (type !== BYTES) throw new Malformed();
    const end = position > start && bytes[position - 1] === NEWLINE ? position - 1 : position;
    return this.sink.strings.internBytes(bytes, start, end);
  }

  private declareNumbered(number: number): Declared {
    const { name, schema } = this.described.get(number) ?? numberedEvent(number);
    const keys = new Map([...schema].map(([key, field]) => [field.name, key]));
    const declared = this.declare(name, keys, (payload) => schemaFields(payload, schema));
    this.byNumber.set(number, declared);
    return declared;
  }

  /** The first event of a name tells which fields it has. */
  private declareGeneric(name: number): Declared {
    const { strings } = this.sink;
    const { bytes, position, end } = this.payload;
    const fields = genericFields(new Wire(bytes, position, end));
    const keys = new Map(fields.map((field) => [field.name, strings.intern(field.name)]));
    const declared = this.declare(strings.get(name), keys, genericFields);
    this.generic.set(name, declared);
    return declared;
  }

  private declare(name: string, keys: Map<string, number>, decode: (payload: Wire) => Field[]) {
    const type = this.sink.declareType({
      name,
      fieldNames: [...keys.keys()],
      fields: (offset) => this.fieldsAt(offset, decode),
    });
    if ([...keys.keys()].some((field) => SYMBOL_FIELD.test(field))) this.typesWithSymbols.add(type);
    const zeroed = type.slots
      .filter((slot) => slot.kind !== 'string' && !mayBeLacking(type, slot))
      .flatMap(({ kind, at }) => (kind === 'word' ? [at, at + 1] : [at]));
    const declared: Declared = { type, zeroed, slots: new Map(), elements: new Map() };
    for (const slot of type.slots) {
      const key = keys.get(slot.field)!;
      if (slot.element === undefined) declared.slots.set(key, slot);
      else
        declared.elements.set(
          key,
          Object.assign(declared.elements.get(key) ?? [], { [slot.element]: slot }),
        );
    }
    return declared;
  }

  /** A payload that the analysis does not need is first looked into here, and may be damaged. */
  private fieldsAt(offset: number, decode: (payload: Wire) => Field[]): Field[] {
    let fields: Field[] = [];
    const isSound = isWellFormed(() => {
      for (const event = this.store.messageAt(offset); event.next();) {
        if (event.type === BYTES) fields = decode(event.message());
      }
    });
    if (!isSound) return [{ name: 'payload', value: '(damaged)' }];
    const symbols = this.symbolsAt.get(offset);
    if (!symbols) return fields;
    return fields.map(({ name, value }) => ({
      name,
      value: (SYMBOL_FIELD.test(name) && symbols.get(Number(value))) || value,
    }));
  }
}

function describedField(wire: Wire): [number, FieldSchema] {
  const field: FieldSchema = { name: '', shown: 'signed' };
  let number = 0;
  while (wire.next()) {
    if (wire.field === FieldDescriptor.name) field.name = wire.text;
    if (wire.field === FieldDescriptor.number) number = wire.low;
    if (wire.field === FieldDescriptor.type && wire.low === UINT64_TYPE) field.shown = 'unsigned';
  }
  return [number, field];
}
