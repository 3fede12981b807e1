import { tablesOf } from '../../src/engine/sql/catalog';
import { Database } from '../../src/engine/sql/database';
import { startDuckDb } from '../../src/engine/sql/duckdb';
import { toArrow } from '../../src/engine/sql/to-arrow';

let duckdb;

/** SQL over a trace. It replaces the database that was opened before. */
export async function sqlOver(analysis) {
  duckdb ??= await startDuckDb('node_modules/@duckdb/duckdb-wasm/dist/duckdb-eh.wasm');
  const tables = tablesOf(analysis);
  const database = new Database(duckdb, tables);
  const built = [];
  const result = (sql) =>
    database.query(sql, async (name, columns) => {
      built.push(name);
      return toArrow(
        await tables.find((table) => table.name === name).build(async () => {}),
        columns,
      );
    });
  const rows = async (sql) => {
    const answer = await result(sql);
    const values = answer.values();
    return values[0].map((_, row) =>
      Object.fromEntries(answer.columns.map(({ name }, at) => [name, values[at][row]])),
    );
  };
  /** The second column by the first. */
  const pairs = async (sql) => Object.fromEntries((await rows(sql)).map(Object.values));
  return { tables, database, built, result, rows, pairs };
}
