/** Tables are built in the trace's worker. DuckDB runs in a worker of its own, which Cancel ends. */
import duckDbUrl from '@duckdb/duckdb-wasm/dist/duckdb-eh.wasm?url';
import { transfer } from 'comlink';
import { InputError } from '../../base/input-error';
import { MAX_EXPORTED_ROWS, MAX_SHOWN_ROWS, type TableData } from '../../base/table';
import { formatCount } from '../../base/units';
import { currentAnalysis } from '../open-analysis';
import { tablesOf } from '../sql/catalog';
import { Database, type FetchTable } from '../sql/database';
import type { QueryResult } from '../sql/result';
import { plottable, resultTable, seriesOf, targetsOf } from '../sql/result-views';
import type { TableSchema } from '../sql/table';
import { toArrow, type ArrowTable } from '../sql/to-arrow';

let cancels = 0;

export const schema = (): TableSchema[] =>
  tablesOf(currentAnalysis()).map(({ name, about, columns, eventCount, lack }) => ({
    name,
    about,
    columns,
    eventCount,
    lack,
  }));

export async function build(name: string, columns: string[] | undefined): Promise<ArrowTable> {
  const begun = cancels;
  const table = tablesOf(currentAnalysis()).find((each) => each.name === name)!;
  const rows = await table.build(async () => {
    await new Promise((resolve) => setTimeout(resolve));
    if (cancels > begun) throw new InputError('Cancelled.');
  });
  const arrow = toArrow(rows, columns);
  return transfer(arrow, [arrow.stream.buffer]);
}

export function cancelBuilds(): void {
  cancels++;
}

export const targets = (table: TableData) => targetsOf(currentAnalysis(), table);

let database: Database;
let result: QueryResult;

export async function start(tables: TableSchema[]): Promise<void> {
  const { startDuckDb } = await import('../sql/duckdb');
  database = new Database(await startDuckDb(duckDbUrl), tables);
}

export async function run(sql: string, fetch: FetchTable) {
  result = await database.query(sql, fetch);
  return {
    table: resultTable(result, MAX_SHOWN_ROWS, false),
    plan: result.plan,
    plottable: plottable(result),
    lacks: database.lacksIn(sql),
  };
}

function wholeResult(): QueryResult {
  if (result.count <= MAX_EXPORTED_ROWS) return result;
  throw new InputError(
    `The result has ${formatCount(result.count)} rows, and the page takes ${formatCount(MAX_EXPORTED_ROWS)}. Group them, or use perfloupe query.`,
  );
}

export const exported = () => resultTable(wholeResult(), Infinity, true);

export const series = (column: string) => seriesOf(wholeResult(), column);
