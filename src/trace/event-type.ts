import type { EventKind, SlotKind } from './event-kind';
import { kindOfName } from './event-kinds';

/** A type's id takes 16 bits. */
export const MAX_TYPES = 2 ** 16;

/**
 * Passes the offset of every event that may hold a text, and fails most others without decoding them.
 * Where it must read the file first, it gives a promise: ask again after it.
 */
export type Sieve = (offset: number) => boolean | Promise<void>;

export interface Field {
  name: string;
  value: string;
}

/** A field that the reader must copy into `sink.args[at]` for each event of a type. */
export interface Slot {
  readonly field: string;
  /** Its index, where the field is an array. */
  readonly element: number | undefined;
  readonly kind: SlotKind;
  readonly at: number;
}

export interface EventTypeDeclaration {
  /** Without the subsystem or perf's modifiers: `sched_switch`. Several types may share a name. */
  name: string;
  /** The fields that events of this type have. Left out, each slot gets its first name. */
  fieldNames?: readonly string[];
  /** Its events show no field that `fieldNames` lacks, so that a search can pass them over. */
  hasOnlyNamedFields?: boolean;
  /** Decodes the event that lies at `offset`, on demand. */
  fields: (offset: number) => Field[];
  /** For a text in lower-case ASCII, with no blank or `=`, in a field's name or value. Undefined if any event may show it. */
  sieveFor?: (text: string) => Sieve | undefined;
}

export interface EventType {
  readonly id: number;
  readonly name: string;
  readonly kind: EventKind;
  /** Undefined where only each event's own text tells. */
  readonly fieldNames: readonly string[] | undefined;
  readonly hasOnlyNamedFields: boolean;
  readonly slots: readonly Slot[];
  /** How many numbers each event of this type keeps in `args`. */
  readonly width: number;
  readonly fields: (offset: number) => Field[];
  readonly sieveFor: EventTypeDeclaration['sieveFor'];
}

/** `args[2]` is the element 2 of the field `args`. */
export function splitFieldName(name: string): Pick<Slot, 'field' | 'element'> {
  const [, array, index] = /^(\w+)\[(\d+)\]$/.exec(name) ?? [];
  return array ? { field: array, element: Number(index) } : { field: name, element: undefined };
}

/** One field fills one slot only. */
export function eventType(id: number, declaration: EventTypeDeclaration): EventType {
  const { name, fieldNames, hasOnlyNamedFields = false, fields, sieveFor } = declaration;
  const kind = kindOfName(name);
  const slots: Slot[] = [];
  const isFree = ({ field, element }: Pick<Slot, 'field' | 'element'>) =>
    (fieldNames?.includes(field) ?? true) &&
    slots.every((slot) => slot.field !== field || slot.element !== element);
  for (const declared of kind.fields) {
    const source = declared.names.map(splitFieldName).find(isFree);
    if (source) slots.push({ ...source, kind: declared.kind, at: declared.at });
  }
  return {
    id,
    name,
    kind,
    fieldNames,
    hasOnlyNamedFields,
    slots,
    width: kind.width,
    fields,
    sieveFor,
  };
}
