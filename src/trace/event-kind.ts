/** How an event that the analysis understands is declared. The declarations are in `events/`. */
import type { StringId, StringTable } from './string-table';

/** In a slot whose field the event does not have. */
export const ABSENT = -0x8000_0000;

/**
 * - `int`: a signed 32-bit number.
 * - `word`: 64 bits in two slots, high half first.
 * - `string`: a StringId.
 * - `state`: a raw `prev_state`, or `~id` of the letters that a tool printed for it.
 */
export type SlotKind = 'int' | 'word' | 'string' | 'state';

/** What events of several kinds have in common. A line of an `optional` kind is kept even if its fields cannot be read. */
export type Tag =
  'scheduler' | 'wake' | 'identity' | 'lock' | 'call-entry' | 'call-exit' | 'optional';

/** The field's names across tracers, best first. `args[2]` is an element of an array. */
type FieldSpec = readonly [kind: SlotKind, ...names: string[]];

/** The columns that hold every event's slots. */
interface Slots {
  argStart: Uint32Array;
  args: Int32Array;
}

/** One field of a declared event. Readers fill its slot, and the analysis reads it through here. */
export class DeclaredField {
  constructor(
    readonly kind: SlotKind,
    readonly names: readonly string[],
    /** Its offset among the event's slots. */
    readonly at: number,
  ) {}

  /** ABSENT where the event lacks it. Of a word, the high half. */
  of({ args, argStart }: Slots, row: number): number {
    return args[argStart[row] + this.at];
  }

  /** A word's low half. */
  low({ args, argStart }: Slots, row: number): number {
    return args[argStart[row] + this.at + 1];
  }

  /** A word as a signed number, exact up to 2^53, or NaN. */
  number(slots: Slots, row: number): number {
    const high = this.of(slots, row);
    return high === ABSENT ? NaN : high * 2 ** 32 + (this.low(slots, row) >>> 0);
  }

  /** A string's id, or 0. */
  id(slots: Slots, row: number): StringId {
    return Math.max(this.of(slots, row), 0);
  }

  text({ events, strings }: { events: Slots; strings: StringTable }, row: number): string {
    return strings.get(this.id(events, row));
  }
}

export interface EventKind {
  /** What the kernel calls it. */
  readonly name: string;
  /** All its names, across tracers and versions. */
  readonly pattern: RegExp;
  readonly tags: readonly Tag[];
  readonly fields: readonly DeclaredField[];
  /** How many slots its fields take. */
  readonly width: number;
  /** The templates (`formats/text/body-form.ts`) that text prints it by. The first that fits wins. */
  readonly formsOf: (name: string) => readonly string[];
}

interface Declaration<Field extends string> {
  name: string;
  /** Other tracers' names for it, and those of its variants. */
  aliases?: RegExp;
  tags?: Tag[];
  fields?: Record<Field, FieldSpec>;
  /** Needless for an event that is printed as `field=value`. */
  forms?: readonly string[] | ((name: string) => readonly string[]);
}

export function declareEvent<Field extends string = never>({
  name,
  aliases,
  tags = [],
  fields: specs,
  forms = [],
}: Declaration<Field>): EventKind & Record<Field, DeclaredField> {
  let width = 0;
  const named = Object.entries<FieldSpec>(specs ?? {}).map(([key, [kind, ...names]]) => {
    const field = new DeclaredField(kind, names, width);
    width += kind === 'word' ? 2 : 1;
    return [key, field] as const;
  });
  return {
    ...(Object.fromEntries(named) as Record<Field, DeclaredField>),
    name,
    pattern: RegExp(`^(${name}${aliases ? `|${aliases.source}` : ''})$`),
    tags,
    fields: named.map(([, field]) => field),
    width,
    formsOf: typeof forms === 'function' ? forms : () => forms,
  };
}
