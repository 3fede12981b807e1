import type { Analysis } from '../../analysis/analyse';
import type { Table } from '../../analysis/feature';
import { wholeScope } from '../../analysis/scope';
import { sortedRows } from '../../base/table';
import { formatCount, formatDuration, plural } from '../../base/units';
import { cpuCount, eventCount, summarize } from '../../engine/summary';
import type { Trace } from '../../trace/trace';
import { loadPaths, type LoadFlags } from '../load';
import { noticeLines, printJson, printLines } from '../output';
import { linesOfTable } from '../table-lines';

const ROWS_SHOWN = 20;

const section = (title: string, lines: string[]) =>
  lines.length > 0 ? ['', title, ...lines.map((line) => `  ${line}`)] : [];

function topOf(table: Table, trace: Trace): string[] {
  const data = table.data(wholeScope(trace), ROWS_SHOWN);
  const rows = sortedRows(data).slice(0, ROWS_SHOWN);
  if (rows.length === 0) return [];
  const hidden = data.total - rows.length;
  const more = hidden > 0 ? [`and ${formatCount(hidden)} more`] : [];
  return [...linesOfTable(data, rows, trace.baseNs), ...more];
}

function report({ schedule: { trace, threads }, findings, tables, notices }: Analysis): string[] {
  const facts = [
    plural(eventCount(trace), 'event'),
    formatDuration(trace.durationNs),
    plural(cpuCount(trace), 'CPU'),
    plural(threads.all.length, 'thread'),
    ...(trace.facts.kernel ? [`Linux ${trace.facts.kernel}`] : []),
  ];
  return [
    trace.facts.lockReport ? trace.format : `${trace.format}: ${facts.join(', ')}`,
    ...section(
      'Findings',
      findings.map(({ message }, index) => `${index + 1}. ${message}`),
    ),
    ...tables.flatMap((table) =>
      table.isInSummary ? section(table.title, topOf(table, trace)) : [],
    ),
    ...section('Notices', noticeLines(notices)),
  ];
}

export async function summary(
  paths: string[],
  options: LoadFlags & { json?: boolean },
): Promise<void> {
  const analysis = await loadPaths(paths, options);
  if (options.json) printJson(summarize(analysis));
  else printLines(report(analysis));
}
