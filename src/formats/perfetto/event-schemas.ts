/**
 * Perfetto's ftrace messages. `scripts/make-perfetto-events.js` writes the table: by an event's
 * number, its name and then its fields, numbered from 1. A `+` marks one of 64 unsigned bits.
 */
import TABLE from './ftrace-events.json';

/** Fields that the kernel prints in hexadecimal. */
const ADDRESS_OR_MASK =
  /^(ip|args|caller|call_site|func?|function|handler|work|workqueue|page|ptr|location|\w*(addr|flags|_pc|_cpus))$/;

export interface FieldSchema {
  name: string;
  shown: 'signed' | 'unsigned' | 'hex';
}

/** By field number. */
export type EventSchema = ReadonlyMap<number, FieldSchema>;

function fieldOf(word: string): FieldSchema {
  const name = word.replace('+', '');
  return {
    name,
    shown: ADDRESS_OR_MASK.test(name) ? 'hex' : name === word ? 'signed' : 'unsigned',
  };
}

export function numberedEvent(number: number): { name: string; schema: EventSchema } {
  const line = (TABLE as Record<number, string | undefined>)[number] ?? `ftrace_event_${number}`;
  const [name, ...words] = line.split(' ');
  return {
    name,
    schema: new Map(words.flatMap((word, at) => (word ? [[at + 1, fieldOf(word)]] : []))),
  };
}
