import fs from 'node:fs';
import path from 'node:path';
import { csvText } from '../../base/csv';
import { tablesOf } from '../../engine/sql/catalog';
import { Database } from '../../engine/sql/database';
import { startDuckDb } from '../../engine/sql/duckdb';
import { isNumeric, jsonOf, textOf } from '../../engine/sql/result';
import type { QueryResult, ResultValue } from '../../engine/sql/result';
import { toArrow } from '../../engine/sql/to-arrow';
import { APP_FOLDER } from '../app-folder';
import { loadPaths, type LoadFlags } from '../load';
import { drained, printable, printLines, printNotices, tableLines } from '../output';
import { refuseTaken, writeParquet } from '../parquet';

export interface QueryOptions extends LoadFlags {
  json?: boolean;
  csv?: boolean;
  parquet?: string;
}

/** The app's copy of DuckDB serves the command too, which keeps 34 MB out of the package. */
const APP_ASSETS = path.join(APP_FOLDER, 'assets');
const duckDbPath = () =>
  path.join(
    APP_ASSETS,
    fs.readdirSync(APP_ASSETS).find((name) => /^duckdb.*\.wasm$/.test(name))!,
  );

/** There may be millions of rows. A table is printed this many at a time, each batch under its own heading. */
const BATCH = 10_000;

async function print(result: QueryResult, { json, csv }: QueryOptions): Promise<void> {
  const { columns, count, plan } = result;
  if (plan && !json && !csv) return printLines(plan.split('\n'));
  for (let first = 0; first === 0 || first < count; first += BATCH) {
    const values = result.values(first, first + BATCH);
    const rows = values[0].map((_, row) => values.map((column) => column[row]));
    if (json) {
      const records = rows.map((row) =>
        Object.fromEntries(columns.map(({ name }, at) => [name, row[at]])),
      );
      process.stdout.write((first === 0 ? '[' : ',') + printable(jsonOf(records).slice(1, -1)));
    } else if (csv) {
      const safe = process.stdout.isTTY ? printable : String;
      const cell = (value: ResultValue) =>
        value === null || typeof value === 'number' || typeof value === 'bigint'
          ? value
          : safe(textOf(value));
      const headings = first === 0 ? [columns.map(({ name }) => name)] : [];
      process.stdout.write(csvText([...headings, ...rows].map((row) => row.map(cell))));
    } else {
      const headings = columns.map((column, at) => ({
        title: column.name,
        figure: isNumeric(column),
        cell: (row: ResultValue[]) => (row[at] === null ? 'NULL' : textOf(row[at])),
      }));
      printLines(tableLines(headings, rows));
    }
    await drained();
  }
  if (json) printLines([']']);
}

export async function query(sql: string, paths: string[], options: QueryOptions): Promise<void> {
  if (options.parquet !== undefined) refuseTaken(options.parquet);
  const [duckdb, analysis] = await Promise.all([
    startDuckDb(duckDbPath()),
    loadPaths(paths, options),
  ]);
  const tables = tablesOf(analysis);
  const database = new Database(duckdb, tables);
  const result = await database.query(sql, async (name, columns) =>
    toArrow(await tables.find((table) => table.name === name)!.build(async () => {}), columns),
  );
  if (options.parquet === undefined) await print(result, options);
  else {
    const host = analysis.schedule.trace.facts.host ?? null;
    await writeParquet(options.parquet, result, { host, recording: paths[0] });
  }
  const lacks = database.lacksIn(sql).map((message) => ({ kind: 'empty-table', message }));
  printNotices([...lacks, ...analysis.notices]);
}
