import type { Analysis } from '../../analysis/analyse';
import { eventsTable, tablesOfEvents } from './event-tables';
import { diskRequestsTable, lockWaitsTable, spansTable, syscallsTable } from './interval-tables';
import { cpuRunsTable, statesTable, threadsTable } from './schedule-tables';
import { samplesTable, stacksTable } from './stack-tables';
import { declareTable, distinctNames, type SqlTable } from './table';

const schemaTable = declareTable({
  name: 'schema',
  about: 'Each column of each table.',
  columns: {
    table_name: ['VARCHAR', 'Quote one that has a hyphen: "cpu-clock"'],
    column_name: ['VARCHAR', "An event's fields are those of its first and last occurrences"],
    type: ['VARCHAR', 'NULL for a field whose values tell its type: see DESCRIBE'],
    about: ['VARCHAR', 'What it holds'],
  },
  source: (analysis) => analysis,
  rows(analysis) {
    const all = tablesOf(analysis).flatMap(({ name, columns }) =>
      columns.map((column) => ({ table: name, ...column })),
    );
    return {
      count: all.length,
      values: {
        table_name: (row) => all[row].table,
        column_name: (row) => all[row].name,
        type: (row) => all[row].type,
        about: (row) => all[row].about,
      },
    };
  },
});

const DECLARED = [
  eventsTable,
  threadsTable,
  statesTable,
  cpuRunsTable,
  syscallsTable,
  diskRequestsTable,
  lockWaitsTable,
  spansTable,
  samplesTable,
  stacksTable,
  schemaTable,
];

const known = new WeakMap<Analysis, SqlTable[]>();

/** Every table that SQL can name. None is built yet. */
export function tablesOf(analysis: Analysis): SqlTable[] {
  if (!known.has(analysis)) {
    const all = [...DECLARED.map((table) => table(analysis)), ...tablesOfEvents(analysis)];
    const names = distinctNames(all.map(({ name }) => name));
    known.set(
      analysis,
      all.map((table, at) => ({ ...table, name: names[at] })),
    );
  }
  return known.get(analysis)!;
}
