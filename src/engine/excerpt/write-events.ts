import type { Analysis } from '../../analysis/analyse';
import { fieldsOf } from '../../analysis/event-fields';
import { heldCounts } from '../../analysis/recorded-events';
import { CONTEXT_KEYS, type Contents, type Layout } from '../../formats/excerpt/contents';
import { ABSENT, type DeclaredField } from '../../trace/event-kind';
import type { EventType } from '../../trace/event-type';
import { ListTable } from '../../trace/list-table';
import { hasStack, periodOf } from '../../trace/stacks';
import type { Row } from '../../trace/trace';
import type { Naming } from './pseudonyms';
import type { Selection } from './selection';

export const column = (values: ArrayLike<number>) => new Float64Array(values);

const SPACES = ['kernel', 'user', 'cut'];
const WHOLE_NUMBER = /^(0|-?[1-9]\d{0,13})$/;

/** Numbers the distinct keys as they come. */
export class Index<Key> {
  readonly keys: Key[] = [];
  private readonly ids = new Map<Key, number>();

  of(key: Key): number {
    let id = this.ids.get(key);
    if (id === undefined) this.ids.set(key, (id = this.keys.push(key) - 1));
    return id;
  }
}

interface OpenLayout {
  type: EventType;
  slots: { values: number[]; low: number[] }[];
  fields: { name: string; source: number | 'numbers' | 'texts'; values: number[] }[];
}

/** Sorts events into layouts. A field that a slot gives is not stored again. */
class LayoutWriter {
  private readonly index = new Index<string>();
  private readonly layouts: OpenLayout[] = [];

  constructor(
    private readonly analysis: Analysis,
    private readonly naming: Naming,
    private readonly strings: Index<string>,
  ) {}

  /** Returns its layout. */
  add(row: Row): number {
    const { naming, strings } = this;
    const { schedule } = this.analysis;
    const { events, types } = schedule.trace;
    const type = types[events.type[row]];
    const declared = type.kind.fields;
    const texts = declared.map((field) => this.slotText(type, field, row));
    const fields = fieldsOf(schedule, row).map(({ name, value: original }) => {
      const slot = declared.findIndex(({ names }) => names.includes(name));
      const isName = declared[slot]?.kind === 'string' && name === 'name';
      const value = isName ? texts[slot]! : naming.fieldValue(type, name, original);
      const source = texts[slot] === value ? slot : WHOLE_NUMBER.test(value) ? 'numbers' : 'texts';
      return { name: naming.fieldName(type, name), value, source } as const;
    });
    const id = this.index.of(
      fields.reduce((key, { name, source }) => `${key}\0${name}\0${source}`, `${type.id}`),
    );
    const layout = (this.layouts[id] ??= {
      type,
      slots: declared.map(() => ({ values: [], low: [] })),
      fields: fields.map(({ name, source }) => ({ name, source, values: [] })),
    });
    declared.forEach((field, at) => {
      const { values, low } = layout.slots[at];
      const text = texts[at];
      if (field.kind === 'word') low.push(field.low(events, row));
      if (field.kind === 'int' || field.kind === 'word') values.push(field.of(events, row));
      else values.push(text === undefined ? -1 : strings.of(text));
    });
    fields.forEach(({ source, value }, at) => {
      if (source === 'numbers') layout.fields[at].values.push(Number(value));
      if (source === 'texts') layout.fields[at].values.push(strings.of(value));
    });
    return id;
  }

  finish(types: readonly EventType[]): Layout[] {
    return this.layouts.map(({ type, slots, fields }) => ({
      type: types.indexOf(type),
      slots: type.kind.fields.map(({ names: [name], kind }, at) => ({
        name,
        kind,
        values: column(slots[at].values),
        low: kind === 'word' ? column(slots[at].low) : undefined,
      })),
      fields: fields.map(({ name, source, values }) => {
        if (typeof source === 'number') return { name, slot: source };
        return source === 'texts'
          ? { name, texts: column(values) }
          : { name, numbers: column(values) };
      }),
    }));
  }

  /** A state is stored in letters, since what its number means depends on the whole recording. */
  private slotText(type: EventType, field: DeclaredField, row: Row): string | undefined {
    const { trace, decoder } = this.analysis.schedule;
    const value = field.of(trace.events, row);
    if (value === ABSENT || field.kind === 'word') return undefined;
    if (field.kind === 'int') return String(value);
    if (field.kind === 'state') return decoder.decode(value).letters;
    return this.naming.fieldValue(type, field.names[0], field.text(trace, row));
  }
}

/** With their names, unwound and demangled, so that the reader needs no symbol file. */
function writeStacks(analysis: Analysis, rows: Uint32Array, naming: Naming, texts: Index<string>) {
  const index = new Index<string>();
  const frames: number[][] = [];
  const lists = new ListTable();
  const stack = column(rows).map((row) => {
    if (!hasStack(analysis.schedule.trace.stacks, row)) return 0;
    for (const frame of analysis.names.framesOf(row)) {
      const id = index.of(`${frame.address}\0${frame.symbol}\0${frame.module}\0${frame.isKernel}`);
      lists.push(id);
      if (id < frames.length) continue;
      const { address = 0n, symbol = '', module = '', isKernel } = naming.frame(frame);
      frames.push([
        SPACES.indexOf(isKernel ? 'kernel' : symbol === '[cut]' ? 'cut' : 'user'),
        ...[address >> 32n, address].map((half) => Number(BigInt.asIntN(32, half))),
        texts.of(symbol),
        texts.of(module),
      ]);
    }
    return lists.intern();
  });
  const [space, high, low, symbol, module] = [0, 1, 2, 3, 4].map((part) =>
    column(frames.map((frame) => frame[part])),
  );
  const { count, start, items } = lists;
  return {
    stack,
    frames: { space: { names: SPACES, values: space }, high, low, symbol, module },
    stacks: {
      sizes: column(start.subarray(2, count + 1)).map((end, list) => end - start[list + 1]),
      frame: column(items.subarray(0, start[count])),
    },
  };
}

export function writeEvents(
  analysis: Analysis,
  { rows, innerCount, range }: Selection,
  naming: Naming,
): Pick<Contents, 'strings' | 'types' | 'layouts' | 'events' | 'frames' | 'stacks'> {
  const { trace } = analysis.schedule;
  const { time, cpu, tid, context } = trace.events;
  const strings = new Index<string>();
  const layouts = new LayoutWriter(analysis, naming, strings);
  const byRow = (valueOf: (row: Row) => number) => column(rows).map(valueOf);
  const layout = byRow((row) => layouts.add(row));
  const { stack, frames, stacks } = writeStacks(analysis, rows, naming, strings);
  const types = trace.types.filter(({ id }) => heldCounts(trace)[id] > 0);
  return {
    strings: strings.keys,
    types: types.map((type) => ({
      name: naming.eventName(type),
      fieldNames: type.fieldNames?.map((name) => naming.fieldName(type, name)),
      sampling: trace.stacks.samplings.get(type.id),
    })),
    layouts: layouts.finish(types),
    events: {
      count: innerCount,
      time: byRow((row) => time[row] - range.fromNs),
      cpu: byRow((row) => cpu[row]),
      tid: byRow((row) => tid[row]),
      context: { names: CONTEXT_KEYS, values: byRow((row) => context[row]) },
      layout,
      stack,
      period: byRow((row) => periodOf(trace.stacks, row)),
    },
    frames,
    stacks,
  };
}
