import type { Analysis } from '../../analysis/analyse';
import { wholeScope } from '../../analysis/scope';
import { formatDuration, plural } from '../../base/units';
import { cpuCount, eventCount, summarize } from '../../engine/summary';
import { loadPaths, type LoadFlags } from '../load';
import { noticeLines, printJson, printLines } from '../output';
import { ROWS_SHOWN, section, topOf } from '../table-lines';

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
      table.isInSummary
        ? section(table.title, topOf(table.data(wholeScope(trace), ROWS_SHOWN), trace.baseNs))
        : [],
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
