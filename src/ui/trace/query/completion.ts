import type { Completion, CompletionSource } from '@codemirror/autocomplete';
import { keywordCompletionSource, schemaCompletionSource, SQLDialect } from '@codemirror/lang-sql';
import { syntaxTree } from '@codemirror/language';
import type { TableSchema } from '../../../engine/sql/table';

/** What a query of a trace is likely to need. The standard's hundreds of words would bury the columns. */
export const DUCKDB = SQLDialect.define({
  keywords:
    'select from where group by all order having qualify limit offset with recursive as distinct on using join left right full cross asof semi anti natural union except intersect and or not in is like ilike between exists case when then else end asc desc nulls over partition window filter exclude pivot describe summarize explain show tables cast',
  builtin:
    'count sum avg min max median stddev quantile_disc quantile_cont arg_max arg_min any_value histogram list string_agg lag lead row_number rank coalesce least greatest round floor abs unnest range regexp_matches regexp_replace starts_with printf',
  types: 'bigint ubigint integer double varchar boolean',
  operatorChars: '+-*/<>=~!%^&|',
});

/** As SQL must have it. */
export const quoted = (name: string) =>
  /^[a-z_]\w*$/i.test(name) ? name : `"${name.replaceAll('"', '""')}"`;

const columnsOf = ({ columns }: TableSchema): Completion[] =>
  columns.map(({ name, type }) => ({
    label: name,
    apply: quoted(name),
    detail: type?.toLowerCase(),
    boost: 1,
  }));

/** With no table before it, a word may be a column of any table in the query, or at first of any. */
const bareColumns =
  (tables: readonly TableSchema[]): CompletionSource =>
  (context) => {
    const word = context.matchBefore(/[\w.]*/)!;
    const { name: node } = syntaxTree(context.state).resolveInner(context.pos, -1);
    if (/String|Comment/.test(node) || /\.|^\d/.test(word.text)) return null;
    if (context.matchBefore(/\b(from|join)\s+\w*/i) || !(word.text || context.explicit))
      return null;
    const words = new Set(
      context.state.doc
        .toString()
        .toLowerCase()
        .match(/[\w-]+/g),
    );
    const named = tables.filter(({ name }) => words.has(name.toLowerCase()));
    const all = (named.length > 0 ? named : tables).flatMap(columnsOf);
    const options = [...new Map(all.map((option) => [option.label, option])).values()];
    return { from: word.from, options, validFor: /^\w*$/ };
  };

export const completionsOf = (tables: readonly TableSchema[]): CompletionSource[] => [
  bareColumns(tables),
  schemaCompletionSource({
    dialect: DUCKDB,
    schema: Object.fromEntries(
      tables.map((table) => [
        table.name.replaceAll('.', '\\.'),
        {
          self: { label: table.name, apply: quoted(table.name), detail: 'table' },
          children: columnsOf(table),
        },
      ]),
    ),
  }),
  keywordCompletionSource(DUCKDB, false, (label) => ({ label, boost: -1 })),
];
