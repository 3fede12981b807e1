import type { Analysis } from '../../analysis/analyse';
import { fieldsOf } from '../../analysis/event-fields';
import { countsByName } from '../../analysis/recorded-events';
import { sampledEvents } from '../../analysis/samples/sampled-events';
import type { Trace } from '../../trace/trace';
import { isCountedApart } from '../summary';
import { EVENT_COLUMNS, eventRows } from './event-rows';
import { decodedColumns, fieldNamesOf, slotColumn, slotsOf, typeOfSlot } from './field-columns';
import { STACK_ID, stackIds } from './stack-tables';
import { declareTable, distinctNames, type ColumnSchema, type SqlTable } from './table';

const typesWhere = ({ types }: Trace, holds: (name: string) => boolean) =>
  Uint8Array.from(types, ({ name }) => Number(holds(name)));

export const eventsTable = declareTable({
  name: 'events',
  about: 'Each event, in time order. Its fields are in the table that has its name.',
  columns: { ...EVENT_COLUMNS, name: ['VARCHAR', 'Without its subsystem: sched_switch'] },
  source: ({ schedule }) => schedule.trace,
  rows(trace) {
    const { rows, common } = eventRows(
      trace,
      typesWhere(trace, (name) => !isCountedApart(trace, name)),
    );
    const names = trace.types.map(({ name }) => name);
    const { type } = trace.events;
    return { count: rows.length, values: { ...common, name: (at) => names[type[rows[at]]] } };
  },
});

const OWN_COLUMNS = Object.entries({ ...EVENT_COLUMNS, stack_id: STACK_ID }).map(
  ([name, [type, about]]) => ({
    name: name as keyof typeof EVENT_COLUMNS | 'stack_id',
    type,
    about,
  }),
);
/** A field named `cpu` or `tid` keeps its name, as in ftrace's filters, and ours gives way. */
const COMMON_NAMES: Record<string, string | undefined> = { cpu: 'common_cpu', tid: 'common_pid' };

function joined<Column extends ColumnSchema>(own: Column[], fields: Column[]): Column[] {
  const isField = (name: string) => fields.some((field) => field.name.toLowerCase() === name);
  const names = distinctNames([
    ...own.map(({ name }) => (isField(name) && COMMON_NAMES[name]) || name),
    ...fields.map(({ name }) => name),
  ]);
  return [...own, ...fields].map((column, at) => ({ ...column, name: names[at] }));
}

/** By a type's id: its first and last rows. A trace.dat adds a field to those of a buffer instance, which lie at one end. */
function outerRows({ events, types }: Trace): Int32Array[] {
  const [first, last] = [0, 1].map(() => new Int32Array(types.length).fill(-1));
  for (let row = 0; row < events.count; row++) {
    const type = events.type[row];
    if (first[type] < 0) first[type] = row;
    last[type] = row;
  }
  return [first, last];
}

/** A table for each name of event, commonest first. */
export function tablesOfEvents(analysis: Analysis): SqlTable[] {
  const { schedule } = analysis;
  const { trace } = schedule;
  const outer = outerRows(trace);
  const withStacks = new Set(sampledEvents(trace).map(({ name }) => name));
  return countsByName(trace).map(([name, eventCount]) => {
    const types = trace.types.filter((type) => type.name === name && trace.typeCounts[type.id] > 0);
    const shown = types.flatMap(({ id }) =>
      outer.flatMap((rows) => fieldNamesOf(fieldsOf(schedule, rows[id]))),
    );
    const names = [...new Set(shown)];
    const slots = slotsOf(names, types);
    const own = OWN_COLUMNS.filter((column) => column.name !== 'stack_id' || withStacks.has(name));
    const fields: ColumnSchema[] =
      slots?.map((slot) => ({ name: slot.field, type: typeOfSlot(slot) })) ??
      names.map((name) => ({ name }));
    return {
      name,
      about: `Each ${name} event, with its fields.`,
      eventCount,
      columns: joined(own, fields),
      async build(pause) {
        const { rows, common } = eventRows(
          trace,
          typesWhere(trace, (other) => other === name),
        );
        const columns = joined(
          own.map((column) => ({
            ...column,
            valueAt: column.name === 'stack_id' ? stackIds(analysis, rows) : common[column.name],
          })),
          slots?.map((slot) => slotColumn(schedule, slot, rows)) ??
            (await decodedColumns(schedule, rows, pause)),
        );
        return { count: rows.length, columns };
      },
    };
  });
}
