/** The table that `perf lock contention` prints. It has totals, and no events. */
import { InputError } from '../../base/input-error';
import { formatCount, plural } from '../../base/units';
import type { LockReport } from '../../base/lock-report';
import type { Reader } from '../format';
import { Lines } from '../text/lines';
import { asUtf8 } from '../text/utf16';
import { headingOf, withoutNuls, type Heading } from './heading';

type ReportRow = LockReport['rows'][number];

const MAX_ROWS = 200_000;
const MAX_ROW_CHARS = 8192;
const UNIT_NS: Record<string, number> = { ns: 1, us: 1e3, ms: 1e6, s: 1e9, m: 60e9, h: 3600e9 };
const COUNT = /^(\d{1,15})(?:\s+|$)/;
const TIME = /^(\d{1,15}(?:[.,]\d{1,9})?)\s{0,8}(ns|us|ms|s|m|h)(?:\s+|$)/i;
/** -v prints each row's stack under it. */
const STACK_LINE = /^0x[\da-f]+\s/;
/** Newer perf's -o adds a table of where the owners were, with no heading of its own. */
const OWNER_STACKS = /^=+ ?owner stack trace ?=+$/i;

function alignedRow({ columns }: Heading, text: string): ReportRow | undefined {
  const row: ReportRow = {};
  let rest = text;
  for (const [index, { key, kind }] of columns.entries()) {
    const word = index === columns.length - 1 ? /^(.*)/ : /^(\S+)\s*/;
    const found = (kind === 'count' ? COUNT : kind === 'time' ? TIME : word).exec(rest);
    if (!found) return undefined;
    const [whole, value, unit] = found;
    const scale = kind === 'time' ? UNIT_NS[unit.toLowerCase()] : 1;
    row[key] = kind === 'text' ? value : Math.round(Number(value.replace(',', '.')) * scale);
    rest = rest.slice(whole.length);
  }
  return row;
}

/** With -x, times are whole nanoseconds. */
function separatedRow({ columns }: Heading, cells: string[]): ReportRow | undefined {
  const row: ReportRow = {};
  for (const [index, { key, kind }] of columns.entries()) {
    const cell = cells.at(index)?.trim();
    if (cell === undefined || (kind !== 'text' && !/^\d{1,18}$/.test(cell))) return undefined;
    row[key] = kind === 'text' ? cell : Number(cell);
  }
  return row;
}

function rowOf(heading: Heading, text: string): ReportRow | undefined {
  if (text.length > MAX_ROW_CHARS) return undefined;
  const { separator } = heading;
  return separator ? separatedRow(heading, text.split(separator)) : alignedRow(heading, text);
}

/** Moves to the table's heading. A line that only starts like one may be a note above it. */
function findHeading(line: Lines, fileName: string): Heading {
  let nearest: { number: number; unknown: string } | undefined;
  while (line.next()) {
    const heading = headingOf(withoutNuls(line.text));
    if (heading && !heading.unknown) return heading;
    if (heading) nearest = { number: line.number, unknown: heading.unknown };
  }
  if (!nearest) throw new InputError(`${fileName} has lost the heading of its table.`);
  // It may be a note or a column, and a column would be read as part of the one before it.
  throw new InputError(
    `Line ${nearest.number} of ${fileName} is the heading of a perf lock contention table, but "${nearest.unknown}" in it is no column that perfloupe knows. If it is a note, move it to a line of its own; otherwise save the table again with perf's default fields.`,
  );
}

export const read: Reader = ({ file, sink, host, chunkBytes }) => {
  const source = asUtf8(file.source, host);
  const line = new Lines(source, 0, source.size, chunkBytes);
  const heading = findHeading(line, file.name);

  const rows: ReportRow[] = [];
  let unread = 0;
  let hasMoreTables = false;
  let ownerStacks: number | undefined;
  while (!hasMoreTables && line.next()) {
    const text = withoutNuls(line.text);
    const row = rowOf(heading, text);
    if (row && ownerStacks !== undefined) ownerStacks++;
    else if (row) rows.push(row);
    else if (OWNER_STACKS.test(text)) ownerStacks = 0;
    else if (headingOf(text)?.unknown === '') hasMoreTables = true;
    else if (/^\d/.test(text) && !STACK_LINE.test(text)) unread++;
    if (rows.length > MAX_ROWS) {
      throw new InputError(
        `${file.name} has more than ${formatCount(MAX_ROWS)} rows. Print fewer, with perf lock contention -E.`,
      );
    }
  }
  sink.facts.lockReport = { columns: heading.columns, rows };
  if (unread > 0) {
    const message = `Left out ${plural(unread, 'line')} of ${file.name} that did not fit the table's heading.`;
    sink.notice({ kind: 'unread-lines', message });
  }
  if (ownerStacks) {
    const message = `Left out ${plural(ownerStacks, 'row')} under "owner stack trace". They split the same wait time by what the owners were doing, and are not more waits.`;
    sink.notice({ kind: 'owner-stacks', message });
  }
  if (hasMoreTables) {
    const message = `${file.name} holds several tables, and only the first is shown.`;
    sink.notice({ kind: 'several-recordings', message });
  }
  sink.notice({
    kind: 'lock-report',
    message:
      "This is perf's summary, with its times as perf rounded them. The waits themselves and their owners are only in a recording.",
  });
  return 'perf lock contention';
};
