import { knownEvent, type Role, type SlotKind } from './known-events';

/** A type's id takes 16 bits. */
export const MAX_TYPES = 2 ** 16;
/** No type is wider. */
export const MAX_SLOTS = 16;

export interface Field {
  name: string;
  value: string;
}

/** A field that the reader must copy into `sink.args[at]` for each event of a type. */
export interface Slot {
  readonly field: string;
  readonly kind: SlotKind;
  readonly at: number;
}

export interface EventTypeDeclaration {
  /** Without the subsystem or perf's modifiers: `sched_switch`. Several types may share a name. */
  name: string;
  /** The fields that events of this type have. Left out, each slot gets its first name. */
  fieldNames?: readonly string[];
  /** Decodes the event that lies at `offset`, on demand. */
  fields: (offset: number) => Field[];
}

export interface EventType {
  readonly id: number;
  readonly name: string;
  readonly role: Role;
  readonly slots: readonly Slot[];
  /** How many numbers each event of this type keeps in `args`. */
  readonly width: number;
  readonly fields: (offset: number) => Field[];
}

export function eventType(id: number, declaration: EventTypeDeclaration): EventType {
  const { name, fieldNames, fields } = declaration;
  const { role, layout } = knownEvent(name);
  const slots: Slot[] = [];
  const isFree = (field: string) =>
    (fieldNames?.includes(field) ?? true) && slots.every((slot) => slot.field !== field);
  for (const { kind, fields: names, at } of layout.slots) {
    const field = names.find(isFree);
    if (field !== undefined) slots.push({ field, kind, at });
  }
  return { id, name, role, slots, width: layout.width, fields };
}
