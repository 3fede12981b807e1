import { quote } from 'shlex';
import { InputError } from '../../base/input-error';
import { STAT_LIMITS } from '../../base/stat-limits';
import { describeShare, STATUS_WORDS, WATCHDOG_OFF_COMMAND } from '../../base/stat-words';
import { decodeText } from '../../base/text';
import { formatBytes, formatPercent, plural } from '../../base/units';
import * as stat from '../../engine/areas/stat';
import type { TextKind } from '../../models/counters/absorb';
import type { Plan } from '../../models/counters/plan/plan';
import type { StatScenario } from '../../scenario/stat';
import { openFile } from '../input-files';
import { type Column, printJson, printLines, tableLines } from '../output';

export interface CountersOptions {
  cpu?: string;
  cpuInfo?: string;
  /** One list for each `-e`. */
  events: string[];
  smt: boolean;
  watchdog: boolean;
  eventFile?: string;
  observed?: string;
  regroup?: boolean;
  json?: boolean;
}

function readText(path: string): string {
  const { name, source } = openFile(path);
  if (source.size > STAT_LIMITS.vendorFileLength) {
    throw new InputError(
      `${name} is larger than the limit of ${formatBytes(STAT_LIMITS.vendorFileLength)}.`,
    );
  }
  return decodeText(source.read(0, source.size));
}

async function scenarioOf(options: CountersOptions): Promise<StatScenario> {
  const { cpu, cpuInfo, events, smt, watchdog, eventFile, observed } = options;
  if (cpu === undefined && !cpuInfo) {
    throw new InputError('Name the CPU with --cpu, or give --cpu-info /proc/cpuinfo.');
  }
  const list = events.length === 1 ? events[0] : events.map((one) => `-e ${quote(one)}`).join(' ');
  let scenario: StatScenario = { version: 1, kind: 'stat', cpu: '', smt, watchdog, events: list };
  const absorb = async (kind: TextKind, path: string | undefined) => {
    if (path) ({ scenario } = await stat.absorb(scenario, kind, readText(path)));
  };
  await absorb('cpu', cpuInfo);
  // What the flags say stands above what the file says.
  scenario = { ...scenario, cpu: cpu ?? scenario.cpu, smt: smt && scenario.smt };
  await absorb('events', eventFile);
  await absorb('output', observed);
  return scenario;
}

function predictionLines({ events, verdict, notes, observed }: stat.StatResult): string[] {
  const seen = (index: number) => {
    const row = observed?.events[index];
    return row ? `${describeShare(row)}${row.agrees ? '' : ' (differs)'}` : '';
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
    ...tableLines(
      columns.filter((column) => column !== false),
      [...events.keys()],
    ),
    ...(observed ? ['', observed.verdict] : []),
    ...notes.flatMap(({ message }) => ['', `Note: ${message}`]),
  ];
}

function planLines(plan: Plan): string[] {
  const bullets = (changes: string[]) => changes.map((change) => `  - ${change}`);
  if (plan.events === '') return ['', 'No event can count here.', ...bullets(plan.changes)];
  const share = `every event counts ${plan.smallestShare < 1 ? 'at least ' : ''}${formatPercent(plan.smallestShare, 2)}`;
  const bound =
    plan.runs.length === plan.runsAtLeast
      ? 'the fewest possible'
      : `the lower bound is ${plan.runsAtLeast}`;
  return [
    '',
    `One run, in which ${share}${plan.unchanged ? ' (nothing better was found than your list)' : ''}:`,
    `  ${plan.command}`,
    ...bullets(plan.changes),
    ...(plan.smallestShare < 1
      ? [
          '',
          `${plural(plan.runs.length, 'run')} at 100% (${bound}):`,
          ...plan.runCommands.map((command) => `  ${command}`),
          ...bullets(plan.runChanges.filter((change) => !plan.changes.includes(change))),
        ]
      : []),
    ...(plan.watchdogAdvice ? ['', plan.watchdogAdvice, `  ${WATCHDOG_OFF_COMMAND}`] : []),
  ];
}

export async function counters(options: CountersOptions): Promise<void> {
  const scenario = await scenarioOf(options);
  const result = await stat.run(scenario);
  const plan = options.regroup ? await stat.plan(scenario) : undefined;
  if (options.json) printJson({ ...result, plan });
  else printLines([...predictionLines(result), ...(plan ? planLines(plan) : [])]);
}
