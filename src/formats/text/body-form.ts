import { splitFieldName, type Field, type Slot } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import { splitFields } from './fields';
import { flagsValue } from './flag-names';
import { MAX_NAME_BYTES } from './heading';
import { highValue, intValue, numberEnd } from './numbers';
import { bytesOf, Char, hasAt, isDigit, skipWord, textOf } from './scan';
import { Literal, type Text } from './words';

const Value = { int: 0, hex: 1, name: 2, text: 3, state: 4, flags: 5, device: 6 } as const;
type Value = (typeof Value)[keyof typeof Value];

/** Capacity for a name that `trace-cmd report -R` prints as `ARRAY[64, 6f, ...]`. */
const MAX_PRINTED_NAME_BYTES = 72;
const ARRAY = bytesOf('ARRAY[');
const PLACEHOLDER = /\{([\w[\]]*)(?::(\w+))?\}([^{]*)/g;

interface Step {
  field: string;
  value: Value;
  /** The fixed text after the value. */
  literal: Literal;
  slot: Slot | undefined;
  /** Where the value was in the last match. */
  start: number;
  end: number;
}

export const fieldNamesOf = (template: string): string[] =>
  Array.from(template.matchAll(PLACEHOLDER), ([, field]) => splitFieldName(field).field);

const nameOfSlot = ({ field, element }: Slot) =>
  element === undefined ? field : `${field}[${element}]`;

function flagsEnd(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] > Char.Comma) at++;
  return at;
}

/** `254,0` as the kernel's dev_t. */
function deviceNumber(text: string): number {
  const [major, minor] = text.split(',').map(Number);
  return (major << 20) | minor;
}

function nameBytes(bytes: Uint8Array, start: number, end: number): Uint8Array {
  if (!hasAt(bytes, start, end, ARRAY)) return bytes.subarray(start, end);
  const digits = textOf(bytes, start + ARRAY.length, end).split(',');
  const name = Uint8Array.from(digits, (pair) => parseInt(pair, 16));
  return name.includes(0) ? name.subarray(0, name.indexOf(0)) : name;
}

/**
 * One way in which an event's fields are printed, such as `comm={comm:name} pid={pid}`. A value is
 * an `int` unless it says otherwise, and `{}` passes over text. Anything may follow the last value.
 */
export class BodyForm {
  private readonly lead: Literal;
  private readonly steps: Step[];
  private matchEnd = 0;

  constructor(
    readonly template: string,
    slots: readonly Slot[],
  ) {
    this.lead = new Literal(template.split('{')[0]);
    this.steps = Array.from(template.matchAll(PLACEHOLDER), ([, field, value, literal]) => ({
      field,
      value: field ? Value[(value ?? 'int') as keyof typeof Value] : Value.text,
      literal: new Literal(literal),
      slot: slots.find((slot) => nameOfSlot(slot) === field),
      start: 0,
      end: 0,
    }));
  }

  match(text: Text, start: number, end: number): boolean {
    const { lead } = this;
    return lead.isAt(text, start, end) && this.matchFrom(0, text, start + lead.length, end);
  }

  /** Puts the values of the last match into the sink's slots. */
  store(text: Text, { args, strings }: TraceSink): void {
    const { bytes } = text;
    for (const { slot, value, start, end } of this.steps) {
      if (!slot) continue;
      const { at } = slot;
      const radix = value === Value.hex ? 16 : 10;
      if (value === Value.name && end - start > MAX_NAME_BYTES) {
        const name = nameBytes(bytes, start, end);
        args[at] = strings.internBytes(name, 0, name.length);
      } else if (slot.kind === 'string') args[at] = strings.internBytes(bytes, start, end);
      else if (slot.kind === 'word') {
        args[at] = highValue(bytes, start, end, radix);
        args[at + 1] = intValue(bytes, start, end, radix);
      } else if (value === Value.flags) args[at] = flagsValue(text, start, end);
      else if (value === Value.device) args[at] = deviceNumber(textOf(bytes, start, end));
      else if (value === Value.state && !isDigit(bytes[start])) {
        args[at] = ~strings.internBytes(bytes, start, end);
      } else args[at] = intValue(bytes, start, end, radix);
    }
  }

  /** How many slots the last match filled from before `at`. Undefined unless all the others come after it. */
  slotsBefore(at: number): number | undefined {
    const filled = this.steps.filter(({ slot }) => slot);
    const count = filled.filter(({ end }) => end <= at).length;
    const isClean = filled.every(({ slot, start, end }) =>
      slot!.at < count ? end <= at : start > at,
    );
    return isClean ? count : undefined;
  }

  /** The values of the last match, and any `key=value` between and after them. */
  fields(bytes: Uint8Array, lineEnd: number): Field[] {
    const others = (start: number, end: number) =>
      splitFields(textOf(bytes, start, end).replace(/^,/, '')).filter(
        ({ name }) => name !== 'text',
      );
    const matched = this.steps.flatMap(({ field, value, start, end }) => {
      if (!field) return others(start, end);
      const shown =
        value === Value.name ? nameBytes(bytes, start, end) : bytes.subarray(start, end);
      return { name: field, value: textOf(shown, 0, shown.length) };
    });
    return [...matched, ...others(this.matchEnd, lineEnd)];
  }

  private matchFrom(first: number, text: Text, at: number, end: number): boolean {
    const { bytes } = text;
    const { steps } = this;
    for (let index = first; index < steps.length; index++) {
      const step = steps[index];
      const { value, literal } = step;
      step.start = at;
      if (value === Value.name) return this.matchName(index, text, end);
      if (value === Value.int) at = numberEnd(bytes, at, end, 10);
      else if (value === Value.hex) at = numberEnd(bytes, at, end, 16);
      else if (value === Value.state || value === Value.device) at = skipWord(bytes, at, end);
      else if (value === Value.flags) at = flagsEnd(bytes, at, end);
      else at = literal.length > 0 ? literal.findIn(text, at, end) : end;
      if (at < 0 || !literal.isAt(text, at, end)) return false;
      step.end = at;
      at += literal.length;
    }
    this.matchEnd = at;
    return true;
  }

  /**
   * A name can hold the very text that follows it (`x pid=1 prio=2`), so the longest that the
   * kernel allows is tried first. Longer ones are names that some tool has rewritten.
   */
  private matchName(index: number, text: Text, end: number): boolean {
    const { bytes } = text;
    const { start, literal } = this.steps[index];
    const first = literal.bytes[0];
    const last = end - literal.length;
    for (let at = Math.min(start + MAX_NAME_BYTES, last); at >= start; at--) {
      if (bytes[at] === first && this.endNameAt(index, text, at, end)) return true;
    }
    const limit = Math.min(start + MAX_PRINTED_NAME_BYTES, last);
    for (let at = start + MAX_NAME_BYTES + 1; at <= limit; at++) {
      if (bytes[at] === first && this.endNameAt(index, text, at, end)) return true;
    }
    return false;
  }

  private endNameAt(index: number, text: Text, at: number, end: number): boolean {
    const step = this.steps[index];
    step.end = at;
    const { literal } = step;
    return literal.isAt(text, at, end) && this.matchFrom(index + 1, text, at + literal.length, end);
  }
}
