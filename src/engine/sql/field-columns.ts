/** The fields of one kind of event as typed columns. */
import { fieldsOf } from '../../analysis/event-fields';
import type { Schedule } from '../../analysis/sched/schedule';
import { InputError } from '../../base/input-error';
import { ABSENT } from '../../trace/event-kind';
import type { EventType, Slot } from '../../trace/event-type';
import { fieldValue } from '../../trace/field-value';
import { isPlainSlot } from '../trace-queries/event-tests';
import { distinctNames, type Pause, type SqlColumn, type SqlType } from './table';

/** About 50 ms of decoding. */
const EVENTS_BETWEEN_PAUSES = 8192;
const MAX_FIELDS = 256;
/** The column of what an event shows outside any field. */
const UNNAMED = 'text';
const [MIN_INT64, MAX_INT64, MAX_UINT64] = [-(2n ** 63n), 2n ** 63n - 1n, 2n ** 64n - 1n];

/** The slots that hold these fields, if each has one in every type. Then no event needs decoding. */
export function slotsOf(names: readonly string[], types: readonly EventType[]): Slot[] | undefined {
  const slotIn = ({ slots }: EventType, name: string) =>
    slots.find(({ field, element }) => field === name && element === undefined);
  const isInSlots = (type: EventType) =>
    type.hasOnlyNamedFields && names.every((name) => isPlainSlot(slotIn(type, name)));
  return types.every(isInSlots) ? names.map((name) => slotIn(types[0], name)!) : undefined;
}

export const typeOfSlot = ({ kind }: Slot): SqlType => (kind === 'int' ? 'BIGINT' : 'VARCHAR');

export function slotColumn({ trace, decoder }: Schedule, slot: Slot, rows: Uint32Array): SqlColumn {
  const { args, argStart } = trace.events;
  const { field, kind, at } = slot;
  return {
    name: field,
    type: typeOfSlot(slot),
    valueAt(index) {
      const value = args[argStart[rows[index]] + at];
      if (value === ABSENT) return null;
      if (kind === 'int') return value;
      return kind === 'state' ? decoder.decode(value).letters : trace.strings.get(value);
    },
  };
}

/** The narrowest type that holds every value exactly. What is shown in hexadecimal has no sign. */
function typeOfTexts(texts: string[]): SqlType {
  let [hasSign, isHigh, isHex, hasFraction, isWide] = [false, false, false, false, false];
  for (const text of texts) {
    const value = fieldValue(text);
    if (typeof value === 'string' || value < MIN_INT64 || value > MAX_UINT64) return 'VARCHAR';
    hasSign ||= value < 0;
    isHigh ||= value > MAX_INT64;
    isHex ||= text.startsWith('0x');
    isWide ||= typeof value === 'bigint';
    hasFraction ||= typeof value === 'number' && !Number.isSafeInteger(value);
  }
  if (hasFraction) return isWide ? 'VARCHAR' : 'DOUBLE';
  if (hasSign) return isHigh ? 'VARCHAR' : 'BIGINT';
  return isHigh || isHex ? 'UBIGINT' : 'BIGINT';
}

/** One field's texts. Most come again and again, so each is kept and typed once. */
class FieldTexts {
  private readonly ids = new Map<string, number>();
  /** One more than the index of each event's text, or 0. */
  private readonly ofEvent: Uint32Array;

  constructor(
    private readonly name: string,
    count: number,
  ) {
    this.ofEvent = new Uint32Array(count);
  }

  set(index: number, text: string): void {
    let id = this.ids.get(text);
    if (id === undefined) this.ids.set(text, (id = this.ids.size + 1));
    this.ofEvent[index] = id;
  }

  column(): SqlColumn {
    const { name, ofEvent } = this;
    const texts = [...this.ids.keys()];
    // A thread or a file may be named by a number.
    const isText = name === UNNAMED || /(comm|name)$/.test(name);
    const type = isText ? 'VARCHAR' : typeOfTexts(texts);
    const values = [null, ...(type === 'VARCHAR' ? texts : texts.map(fieldValue))];
    return { name, type, valueAt: (index) => values[ofEvent[index]] };
  }
}

/** A field that an event shows twice has a second column, `name_1`. */
export function fieldNamesOf(fields: readonly { name: string }[]): string[] {
  return distinctNames(fields.map(({ name }) => name || UNNAMED));
}

export async function decodedColumns(schedule: Schedule, rows: Uint32Array, pause: Pause) {
  const byName = new Map<string, FieldTexts>();
  let earlier: { name: string }[] = [];
  let columns: FieldTexts[] = [];
  for (let index = 0; index < rows.length; index++) {
    if (index % EVENTS_BETWEEN_PAUSES === 0) await pause();
    const fields = fieldsOf(schedule, rows[index]);
    if (fields.some(({ name }, at) => name !== earlier[at]?.name)) {
      earlier = fields;
      columns = fieldNamesOf(fields).map((name) => {
        if (!byName.has(name)) byName.set(name, new FieldTexts(name, rows.length));
        if (byName.size > MAX_FIELDS)
          throw new InputError(`These events have more than ${MAX_FIELDS} different fields.`);
        return byName.get(name)!;
      });
    }
    for (let at = 0; at < fields.length; at++) columns[at].set(index, fields[at].value);
  }
  return Array.from(byName.values(), (texts) => texts.column());
}
