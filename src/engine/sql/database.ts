import type { DuckDBBindings } from '@duckdb/duckdb-wasm/blocking';
import type { Table } from 'apache-arrow';
import { closest, distance } from 'fastest-levenshtein';
import { InputError, messageOf } from '../../base/input-error';
import { QueryResult } from './result';
import type { TableSchema } from './table';
import type { ArrowTable } from './to-arrow';

/** SQL reaches no file, network or extension, and cannot undo that. */
const CONFINEMENT = `
  SET autoinstall_known_extensions = false;
  SET autoload_known_extensions = false;
  SET custom_extension_repository = './none';
  SET autoinstall_extension_repository = './none';
  SET temp_directory = '';
  SET enable_external_access = false;
  SET lock_configuration = true;`;

const MISSING_TABLE = /^Catalog Error: Table with name (.+) does not exist!(?:\nDid you mean .*)?/;
const EXTENSION_ADVICE = /\s*Please try installing and loading[^]*/;
/** A column that was left out raises this when it is read, so it never passes for NULL. */
const LEFT_OUT = 'perfloupe left out a column of table ';
const MISSING_COLUMN = RegExp(`^Invalid Input Error: ${LEFT_OUT}(\\d+)$`);
/** DuckDB itself would list only the tables that were built. */
const SHOW_TABLES = /^\s*(show\s+(all\s+)?tables|\.tables)\s*;?\s*$/i;
const TABLE_LIST = 'SELECT DISTINCT table_name AS name FROM schema ORDER BY name';
/** As for a typing slip. */
const MAX_EDITS = 3;

const quoted = (text: string, mark = '"') => mark + text.replaceAll(mark, mark + mark) + mark;

const wordsOf = (sql: string) => new Set(sql.toLowerCase().match(/\w+/g));

export type FetchTable = (name: string, columns: string[] | undefined) => Promise<ArrowTable>;

/** A trace's tables in DuckDB. Each is fetched when DuckDB first misses it, or one of its columns. */
export class Database {
  /** The columns that each table has so far. Undefined for all. */
  private readonly loaded = new Map<TableSchema, string[] | undefined>();

  constructor(
    private readonly duckdb: DuckDBBindings,
    private readonly tables: readonly TableSchema[],
  ) {
    duckdb.open({});
    duckdb.connect().query(`${CONFINEMENT} CREATE SCHEMA stored`);
  }

  /** Of several statements, the last one's result counts. */
  async query(sql: string, fetch: FetchTable): Promise<QueryResult> {
    // A file that a Windows editor saved may start with a byte order mark.
    const text = SHOW_TABLES.test(sql) ? TABLE_LIST : sql.replace(/^\uFEFF/, '');
    for (;;) {
      const answer = this.attempt(text);
      if (typeof answer !== 'string') {
        if (answer.numCols === 0) throw new InputError('There is no query. Try: SHOW TABLES');
        return new QueryResult(answer);
      }
      const table = this.tableToFetch(answer);
      const columns = this.columnsToFetch(table, text);
      this.load(table, await fetch(table.name, columns));
      this.loaded.set(table, columns);
    }
  }

  /** Why tables that the query mentions are empty. */
  lacksIn(sql: string): string[] {
    const words = wordsOf(sql);
    return [...this.loaded.keys()].flatMap(({ name, lack }) =>
      lack && words.has(name) ? [lack] : [],
    );
  }

  /** The rows, or DuckDB's message. Closing the connection rolls back whatever the query changed. */
  private attempt(sql: string): Table | string {
    const connection = this.duckdb.connect();
    try {
      connection.query('BEGIN');
      return connection.query(sql);
    } catch (error) {
      if (error instanceof WebAssembly.RuntimeError) throw error;
      return messageOf(error);
    } finally {
      connection.close();
    }
  }

  /** Throws the message unless a fetch can cure it. */
  private tableToFetch(message: string): TableSchema {
    const partial = this.tables[Number(MISSING_COLUMN.exec(message)?.[1])];
    if (this.loaded.get(partial)) return partial;
    const wanted = MISSING_TABLE.exec(message)?.[1];
    if (wanted === undefined)
      throw new InputError(message.replace(EXTENSION_ADVICE, ' perfloupe loads no extensions.'));
    const found = this.tables.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
    if (found && this.loaded.has(found)) throw new InputError(message);
    if (found) return found;
    const near = closest(
      wanted,
      this.tables.map(({ name }) => name),
    );
    const hint =
      distance(wanted, near) <= MAX_EDITS
        ? `Did you mean "${near}"?`
        : "SHOW TABLES lists this recording's tables.";
    throw new InputError(message.replace(MISSING_TABLE, (all) => `${all.split('\n')[0]}\n${hint}`));
  }

  /** A guess: those that it has, and those that the query mentions. A wrong one costs a second fetch. */
  private columnsToFetch(table: TableSchema, sql: string): string[] | undefined {
    // Decoding gives all of an event's fields at once.
    if (table.columns.some(({ type }) => !type) || /[\s,.]\*\s*(,|from\b)/i.test(sql))
      return undefined;
    const words = wordsOf(sql);
    const earlier = this.loaded.get(table) ?? [];
    const added = table.columns
      .map(({ name }) => name)
      .filter((name) => words.has(name.toLowerCase()) && !earlier.includes(name));
    return added.length > 0 ? [...earlier, ...added] : undefined;
  }

  /** Queries see a view, which turns codes into texts. */
  private load(table: TableSchema, { stream, columns, coded }: ArrowTable): void {
    const index = this.tables.indexOf(table);
    const values = columns.map(({ name, type, isLeftOut }) => {
      if (isLeftOut) return `error('${LEFT_OUT}${index}')::${type} AS ${quoted(name)}`;
      const list = coded.get(name)?.map((text) => quoted(text, "'"));
      return list ? `[${list.join()}][${quoted(name)} + 1] AS ${quoted(name)}` : quoted(name);
    });
    const stored = `table_${index}`;
    const connection = this.duckdb.connect();
    try {
      this.loaded.delete(table);
      connection.query(
        `DROP VIEW IF EXISTS ${quoted(table.name)}; DROP TABLE IF EXISTS stored.${stored}`,
      );
      connection.insertArrowFromIPCStream(stream, { schema: 'stored', name: stored });
      connection.query(
        `CREATE VIEW ${quoted(table.name)} AS SELECT ${values.join()} FROM stored.${stored}`,
      );
    } catch (error) {
      throw new InputError(`${table.name} could not be given to DuckDB: ${messageOf(error)}`);
    } finally {
      connection.close();
    }
  }
}
