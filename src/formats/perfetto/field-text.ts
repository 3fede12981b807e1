import type { Field } from '../../trace/event-type';
import type { EventSchema, FieldSchema } from './event-schemas';
import { BYTES, type Wire } from './wire';

/** GenericFtraceEvent, which names itself and its fields. */
export const Generic = { name: 1, field: 2 } as const;
export const GenericField = { name: 1, signed: 4 } as const;

/** With no type to go by, a number below this is taken for a kernel address. */
const LEAST_PLAIN_NUMBER = -(2n ** 20n);

function valueText(wire: Wire, shown: FieldSchema['shown'] | undefined): string {
  if (wire.type === BYTES) return wire.text.replace(/\n$/, '');
  const signed = BigInt.asIntN(64, wire.bigint);
  if (shown === 'hex' || (shown !== 'signed' && signed < LEAST_PLAIN_NUMBER)) {
    return `0x${wire.bigint.toString(16)}`;
  }
  return String(shown === 'unsigned' ? wire.bigint : signed);
}

/** A repeated field's values are joined. */
export function schemaFields(payload: Wire, schema: EventSchema): Field[] {
  const fields = new Map<number, Field>();
  while (payload.next()) {
    const { name = `field_${payload.field}`, shown } = schema.get(payload.field) ?? {};
    const value = valueText(payload, shown);
    const known = fields.get(payload.field);
    if (known) known.value += `, ${value}`;
    else fields.set(payload.field, { name, value });
  }
  return [...fields.values()];
}

export function genericFields(payload: Wire): Field[] {
  const fields: Field[] = [];
  while (payload.find(Generic.field)) {
    const field = { name: '', value: '' };
    for (const wire = payload.message(); wire.next();) {
      if (wire.field === GenericField.name) field.name = wire.text;
      else
        field.value = valueText(wire, wire.field === GenericField.signed ? 'signed' : 'unsigned');
    }
    fields.push(field);
  }
  return fields;
}
