import type { Analysis } from '../../analysis/analyse';

export type SqlType = 'INTEGER' | 'BIGINT' | 'UBIGINT' | 'DOUBLE' | 'BOOLEAN' | 'VARCHAR';
/** Null and undefined are NULL. */
export type SqlValue = number | bigint | string | boolean | null | undefined;

export interface ColumnSchema {
  name: string;
  /** Undefined for a field whose values tell its type. */
  type?: SqlType;
  about?: string;
}

export interface TableSchema {
  name: string;
  about: string;
  columns: ColumnSchema[];
  /** For the table of one kind of event. */
  eventCount?: number;
  /** Why it is empty, where the recording lacks its events. */
  lack?: string;
}

export interface SqlColumn {
  name: string;
  type: SqlType;
  valueAt: (row: number) => SqlValue;
}

export interface SqlRows {
  count: number;
  columns: SqlColumn[];
}

/** Lets other work in during a long build. It throws if the build is no longer wanted. */
export type Pause = () => Promise<void>;

export interface SqlTable extends TableSchema {
  build: (pause: Pause) => SqlRows | Promise<SqlRows>;
}

type Declared = readonly [type: SqlType, about: string];

export const TIME: Declared = ['BIGINT', "Nanoseconds from the trace's start"];
export const DURATION: Declared = ['BIGINT', 'Nanoseconds'];
export const TID: Declared = ['INTEGER', "The thread's id"];
export const COMM: Declared = ['VARCHAR', "The thread's last name"];

interface Declaration<Name extends string, Source> {
  name: string;
  about: string;
  columns: Record<Name, Declared>;
  /** What it is made from. Undefined where the recording has no `needs`. */
  source: (analysis: Analysis) => Source | undefined;
  needs?: string;
  rows: (
    source: Source,
    analysis: Analysis,
  ) => { count: number; values: Record<NoInfer<Name>, SqlColumn['valueAt']> };
}

/** A table that every trace has, though it may be empty. */
export const declareTable =
  <Name extends string, Source>({ name, about, needs, ...table }: Declaration<Name, Source>) =>
  (analysis: Analysis): SqlTable => {
    const source = table.source(analysis);
    const columns = Object.entries<Declared>(table.columns).map(([name, [type, about]]) => ({
      name: name as Name,
      type,
      about,
    }));
    return {
      name,
      about,
      columns,
      lack: source ? undefined : `${name} is empty: the events that were loaded show no ${needs}.`,
      build() {
        const rows = source && table.rows(source, analysis);
        return {
          count: rows?.count ?? 0,
          columns: columns.map((column) => ({
            ...column,
            valueAt: rows?.values[column.name] ?? (() => null),
          })),
        };
      },
    };
  };

/** SQL ignores the case of names. */
export function distinctNames(names: readonly string[]): string[] {
  const taken = new Set<string>();
  return names.map((name) => {
    let free = name;
    for (let suffix = 1; taken.has(free.toLowerCase()); suffix++) free = `${name}_${suffix}`;
    taken.add(free.toLowerCase());
    return free;
  });
}
