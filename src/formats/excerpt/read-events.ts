import { ABSENT } from '../../trace/event-kind';
import { eventType, type Field } from '../../trace/event-type';
import { MAX_STACK_DEPTH, StackLog } from '../../trace/stack-log';
import { CUT_SPACE, KERNEL_SPACE, UNKNOWN_SPACE, type Stacks } from '../../trace/stacks';
import { FrameTable } from '../../trace/frame-table';
import { OffsetColumn } from '../../trace/offset-column';
import type { StringTable } from '../../trace/string-table';
import { UNKNOWN_CPU } from '../../trace/trace';
import { boundsOf, checkRising, enums, INT_LIMIT, ints, MIN_INT, times } from './columns';
import { check } from './container';
import { CONTEXT_KEYS, type Contents, type Layout } from './contents';

const SPACES = { kernel: KERNEL_SPACE, user: UNKNOWN_SPACE, cut: CUT_SPACE };
const NO_TEXT = -1;

const isText = ({ kind }: Layout['slots'][number]) => kind === 'string' || kind === 'state';

function checkLayout({ slots, fields }: Layout, count: number, strings: number): void {
  for (const slot of slots) {
    if (isText(slot)) ints(slot.values, count, NO_TEXT, strings);
    else ints(slot.values, count, MIN_INT, INT_LIMIT);
    if (slot.kind === 'word') ints(slot.low ?? new Float64Array(), count, MIN_INT, INT_LIMIT);
  }
  for (const field of fields) {
    if ('slot' in field) check(field.slot < slots.length, 'a field has no slot');
    else if ('texts' in field) ints(field.texts, count, 0, strings);
    else times(field.numbers, count);
  }
}

function fieldsAt({ slots, fields }: Layout, at: number, strings: readonly string[]): Field[] {
  return fields.map((field) => {
    const { name } = field;
    if ('texts' in field) return { name, value: strings[field.texts[at]] };
    if ('numbers' in field) return { name, value: String(field.numbers[at]) };
    const slot = slots[field.slot];
    return { name, value: isText(slot) ? (strings[slot.values[at]] ?? '') : `${slot.values[at]}` };
  });
}

/** An event's offset is its row. */
export function readEvents(contents: Contents, strings: StringTable) {
  const { events: stored, layouts, cpuCount, durationNs } = contents;
  const { count } = stored;
  const rows = stored.time.length;
  const time = times(stored.time, rows);
  check(rows > 0 && count <= rows, 'it has too few events');
  checkRising(time, 0, count);
  check(count === 0 || (time[0] >= 0 && time[count - 1] <= durationNs), 'a time is out of range');
  const cpu = new Uint16Array(ints(stored.cpu, rows, 0, UNKNOWN_CPU + 1));
  check(
    cpu.every((number) => number < cpuCount || number === UNKNOWN_CPU),
    'a CPU is out of range',
  );
  const layoutOf = ints(stored.layout, rows, 0, layouts.length);
  const sizes = new Uint32Array(layouts.length);
  const placeOf = layoutOf.map((layout) => sizes[layout]++);
  layouts.forEach((layout, index) => {
    check(layout.type < contents.types.length, 'an event has no type');
    checkLayout(layout, sizes[index], contents.strings.length);
  });

  const fields = (row: number) => fieldsAt(layouts[layoutOf[row]], placeOf[row], contents.strings);
  const types = contents.types.map(({ name, fieldNames }, id) =>
    eventType(id, { name, fieldNames, fields }),
  );
  const ids = contents.strings.map((text) => strings.intern(text));
  // By name, since a later release may declare other slots.
  const sources = layouts.map(({ type, slots }) =>
    types[type].kind.fields.flatMap(({ names, kind, at }) => {
      const slot = slots.find((each) => names[0] === each.name && kind === each.kind);
      return slot ? [{ ...slot, at }] : [];
    }),
  );
  const type = Uint16Array.from(layoutOf, (layout) => layouts[layout].type);
  let width = 0;
  const argStart = Uint32Array.from(type, (id) => (width += types[id].width) - types[id].width);
  const args = new Int32Array(width).fill(ABSENT);
  for (let row = 0; row < rows; row++) {
    for (const { kind, values, low, at } of sources[layoutOf[row]]) {
      const [value, to] = [values[placeOf[row]], argStart[row] + at];
      if (kind === 'word') args[to + 1] = low![placeOf[row]];
      if (kind === 'int' || kind === 'word') args[to] = value;
      else if (value !== NO_TEXT) args[to] = kind === 'state' ? ~ids[value] : ids[value];
    }
  }
  const events = {
    count,
    time,
    cpu,
    type,
    tid: ints(stored.tid, rows, MIN_INT, INT_LIMIT),
    context: new Uint8Array(enums(stored.context, rows, CONTEXT_KEYS)),
    offsets: OffsetColumn.from(Float64Array.from(time.keys())),
    argStart,
    args,
  };
  return { events, types, stacks: readStacks(contents, strings, ids) };
}

function readStacks(contents: Contents, strings: StringTable, ids: readonly number[]): Stacks {
  const { frames, stacks, events, types } = contents;
  const [count, rows] = [frames.high.length, events.time.length];
  const spaces = Object.values(SPACES);
  const space = enums(frames.space, count, Object.keys(SPACES));
  const [high, low] = [frames.high, frames.low].map((half) =>
    ints(half, count, MIN_INT, INT_LIMIT),
  );
  const [symbol, module] = [frames.symbol, frames.module].map((texts) =>
    ints(texts, count, 0, ids.length),
  );
  const table = new FrameTable();
  const frameIds = space.map((kind, at) =>
    table.intern(spaces[kind], high[at], low[at], 0, ids[symbol[at]], ids[module[at]]),
  );
  const bounds = boundsOf(stacks.sizes, stacks.sizes.length, 1, stacks.frame.length);
  check(
    stacks.sizes.every((size) => size <= MAX_STACK_DEPTH + 1),
    'a stack is too deep',
  );
  const start = new Uint32Array(bounds.length + 1);
  start.set(bounds, 1);
  const items = ints(stacks.frame, stacks.frame.length, 0, count).map((frame) => frameIds[frame]);
  check(
    events.period.length === rows && events.period.every((period) => period >= 0 && period < 2e19),
    'a period is out of range',
  );
  return {
    ...new StackLog(strings).finish(0),
    frames: table.columns,
    lists: { count: bounds.length, start, items },
    ofRow: new Uint32Array(ints(events.stack, rows, 0, bounds.length)),
    extraPeriod: events.period.map((period) => period - 1),
    samplings: new Map(types.flatMap(({ sampling }, id) => (sampling ? [[id, sampling]] : []))),
  };
}
