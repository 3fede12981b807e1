import {
  assuming,
  describeShare,
  STATUS_WORDS,
  TRUST_WORDS,
  WATCHDOG_OFF_COMMAND,
} from '../../base/stat-words';
import { formatPercent, listOf, plural } from '../../base/units';
import type { StatResult } from '../../engine/areas/stat';
import type { MetricPrediction } from '../../models/counters/metrics/trust';
import type { Plan } from '../../models/counters/plan/plan';
import { type Column, tableLines } from '../output';

function metricLines(metrics: readonly MetricPrediction[]): string[] {
  const columns: Column<MetricPrediction>[] = [
    { title: 'Metric', cell: ({ name, pmu }) => (pmu ? `${name} (${pmu})` : name) },
    { title: 'Value', cell: ({ trust }) => TRUST_WORDS[trust] },
    {
      title: 'Share',
      cell: ({ trust, running }) => (trust === 'unknown' ? '' : formatPercent(running, 2)),
      figure: true,
    },
    { title: 'Why', cell: ({ reason }) => reason },
  ];
  return [...tableLines(columns, metrics), ''];
}

export function predictionLines({
  events,
  metrics,
  verdict,
  notes,
  observed,
}: StatResult): string[] {
  const seen = (index: number) => {
    const row = observed?.events[index];
    return row
      ? `${[row, ...(row.otherPmu ? [row.otherPmu] : [])].map(describeShare).join(' and ')}${row.agrees ? '' : ' (differs)'}`
      : '';
  };
  const isKnown = (index: number) => events[index].modelled !== false;
  const hasPmus = events.some(({ pmu }) => pmu);
  const other = events.find(({ otherPmu }) => otherPmu)?.otherPmu?.pmu;
  const columns: (Column<number> | false)[] = [
    { title: 'Event', cell: (index) => events[index].name },
    hasPmus && { title: 'PMU', cell: (index) => events[index].pmu ?? '' },
    {
      title: 'Status',
      cell: (index) => (isKnown(index) ? STATUS_WORDS[events[index].status] : 'unknown'),
    },
    {
      title: 'Share',
      cell: (index) => (isKnown(index) ? formatPercent(events[index].running, 2) : ''),
      figure: true,
    },
    other !== undefined && {
      title: `On ${other}`,
      cell: (index) => (events[index].otherPmu ? describeShare(events[index].otherPmu) : ''),
      figure: true,
    },
    observed !== undefined && { title: 'Observed', cell: seen, figure: true },
    { title: 'Why', cell: (index) => events[index].reason },
  ];
  return [
    verdict,
    '',
    ...(metrics ? metricLines(metrics) : []),
    ...tableLines(
      columns.filter((column) => column !== false),
      [...events.keys()],
    ),
    ...(observed ? ['', observed.verdict] : []),
    ...notes.flatMap(({ message }) => ['', `Note: ${message}`]),
  ];
}

const bullets = (changes: string[]) => changes.map((change) => `  - ${change}`);

function runLines({
  runs,
  runsAtLeast,
  runCommands,
  runChanges,
  changes,
  metrics,
}: Plan): string[] {
  const bound =
    runs.length === runsAtLeast ? 'the fewest possible' : `the lower bound is ${runsAtLeast}`;
  const whole = [
    '',
    `${plural(runs.length, 'run')} at 100% (${bound}):`,
    ...runCommands.map((command) => `  ${command}`),
    ...bullets(runChanges.filter((change) => !changes.includes(change))),
  ];
  if (!metrics?.tooLarge) return whole;
  const { names, command, smallestShare } = metrics.tooLarge;
  const problem = `No run can count all the events of ${listOf(names)} at once.`;
  if (runs.length === 0) return ['', problem];
  return [
    ...whole,
    '',
    `${problem} One more run gives each event at least ${formatPercent(smallestShare, 2)}:`,
    `  ${command}`,
  ];
}

export function planLines(plan: Plan): string[] {
  if (plan.events === '') return ['', 'No event can count here.', ...bullets(plan.changes)];
  const share = `every ${plan.hasUnmodelled ? 'modelled ' : ''}event counts ${plan.smallestShare < 1 ? 'at least ' : ''}${formatPercent(plan.smallestShare, 2)}`;
  const kept =
    plan.smallestShare < 1 ? ' (nothing better was found than your list)' : ' (your own list)';
  return [
    '',
    assuming(plan.assumptions, `one run, in which ${share}${plan.unchanged ? kept : ''}:`),
    `  ${plan.command}`,
    ...bullets([...(plan.metrics ? [plan.metrics.verdict] : []), ...plan.changes]),
    ...(plan.smallestShare < 1 ? runLines(plan) : []),
    ...(plan.watchdogAdvice ? ['', plan.watchdogAdvice, `  ${WATCHDOG_OFF_COMMAND}`] : []),
  ];
}
