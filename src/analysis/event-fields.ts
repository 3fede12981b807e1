import { ABSENT } from '../trace/event-kind';
import type { Field } from '../trace/event-type';
import { SWITCH } from '../trace/events/sched';
import type { Row, Trace } from '../trace/trace';
import type { Schedule } from './sched/schedule';

/** An event's fields, as every format shows them alike: a switch's `prev_state` is in letters. */
export function fieldsOf({ trace: { types, events }, decoder }: Schedule, row: Row): Field[] {
  const type = types[events.type[row]];
  const fields = type.fields(events.offsets.of(row));
  const state = type.kind === SWITCH ? SWITCH.prevState.of(events, row) : ABSENT;
  if (state === ABSENT) return fields;
  const { letters } = decoder.decode(state);
  return fields.map((field) =>
    field.name === 'prev_state' ? { ...field, value: letters } : field,
  );
}

export const fieldsText = (fields: Field[]) =>
  fields.map(({ name, value }) => (name ? `${name}=${value}` : value)).join(' ');

/** It is decoded from the file, so it is slow beside a slot. */
export const fieldAt = ({ types, events }: Trace, row: Row, name: string) =>
  types[events.type[row]].fields(events.offsets.of(row)).find((field) => field.name === name)
    ?.value;
