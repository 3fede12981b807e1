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
/** DuckDB itself would list only the tables that were built. */
const SHOW_TABLES = /^\s*(show\s+(all\s+)?tables|\.tables)\s*;?\s*$/i;
const TABLE_LIST = 'SELECT DISTINCT table_name AS name FROM schema ORDER BY name';
/** As for a typing slip. */
const MAX_EDITS = 3;

const quoted = (text: string, mark = '"') => mark + text.replaceAll(mark, mark + mark) + mark;

/** A trace's tables in DuckDB. Each is fetched when DuckDB first misses it. */
export class Database {
  private readonly loaded = new Set<string>();

  constructor(
    private readonly duckdb: DuckDBBindings,
    private readonly tables: readonly TableSchema[],
  ) {
    duckdb.open({});
    duckdb.connect().query(`${CONFINEMENT} CREATE SCHEMA stored`);
  }

  /** Of several statements, the last one's result counts. */
  async query(sql: string, fetch: (table: string) => Promise<ArrowTable>): Promise<QueryResult> {
    // A file that a Windows editor saved may start with a byte order mark.
    const text = SHOW_TABLES.test(sql) ? TABLE_LIST : sql.replace(/^\uFEFF/, '');
    for (;;) {
      const answer = this.attempt(text);
      if (typeof answer !== 'string') {
        if (answer.numCols === 0) throw new InputError('There is no query. Try: SHOW TABLES');
        return new QueryResult(answer);
      }
      const name = this.missingTable(answer);
      this.load(name, await fetch(name));
    }
  }

  /** The rows, or DuckDB's message. Closing the connection rolls back whatever the query changed, so each sees the trace as it is. */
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

  /** Throws the message unless it is about a table that can be fetched. */
  private missingTable(message: string): string {
    const wanted = MISSING_TABLE.exec(message)?.[1];
    if (wanted === undefined)
      throw new InputError(message.replace(EXTENSION_ADVICE, ' perfloupe loads no extensions.'));
    const names = this.tables.map(({ name }) => name);
    const found = names.find((name) => name.toLowerCase() === wanted.toLowerCase());
    if (found && this.loaded.has(found)) throw new InputError(message);
    if (found) return found;
    const near = closest(wanted, names);
    const hint =
      distance(wanted, near) <= MAX_EDITS
        ? `Did you mean "${near}"?`
        : "SHOW TABLES lists this recording's tables.";
    throw new InputError(message.replace(MISSING_TABLE, (all) => `${all.split('\n')[0]}\n${hint}`));
  }

  private load(name: string, { stream, columns, coded }: ArrowTable): void {
    const values = columns.map((column) => {
      const list = coded.get(column)?.map((text) => quoted(text, "'"));
      return list ? `[${list.join()}][${quoted(column)} + 1] AS ${quoted(column)}` : quoted(column);
    });
    const stored = `table_${this.loaded.size}`;
    const connection = this.duckdb.connect();
    try {
      connection.insertArrowFromIPCStream(stream, { schema: 'stored', name: stored });
      connection.query(
        `CREATE VIEW ${quoted(name)} AS SELECT ${values.join()} FROM stored.${stored}`,
      );
      this.loaded.add(name);
    } catch (error) {
      throw new InputError(`${name} could not be given to DuckDB: ${messageOf(error)}`);
    } finally {
      connection.close();
    }
  }

  /** Why tables that the query mentions are empty. */
  lacksIn(sql: string): string[] {
    const words = new Set(sql.toLowerCase().match(/\w+/g));
    return this.tables.flatMap(({ name, lack }) =>
      lack && this.loaded.has(name) && words.has(name) ? [lack] : [],
    );
  }
}
