import { quote } from 'shlex';
import { InputError } from '../../base/input-error';
import { STAT_LIMITS } from '../../base/stat-limits';
import { decodeText } from '../../base/text';
import { formatBytes } from '../../base/units';
import * as stat from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';
import { openFile } from '../input-files';
import { printJson, printLines } from '../output';
import { cpuInfoOfThisMachine, withSysfs } from './counters-machine';
import { planLines, predictionLines } from './counters-text';

export interface CountersOptions {
  cpu?: string;
  cpuInfo?: string[];
  /** One list for each `-e`. */
  events: string[];
  smt?: boolean;
  watchdog?: boolean;
  guest?: boolean;
  counters?: StatScenario['counters'];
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

/** The machine that the files describe or, with no file and no --cpu, this one. */
async function withMachine(start: StatScenario, { cpu, cpuInfo = [] }: CountersOptions) {
  const texts = cpuInfo.map(readText);
  if (stat.kindsOfText(start.events).includes('cpu')) texts.push(start.events);
  const isThisMachine = cpu === undefined && texts.length === 0;
  if (isThisMachine) texts.push(cpuInfoOfThisMachine());
  const named = cpu === undefined ? start : stat.withCpu(start, cpu);
  if (texts.length === 0) return { scenario: named };

  const { scenario, message, offer } = await stat.absorb(named, ['cpu'], texts.join('\n'));
  if (offer && cpu === undefined) {
    throw new InputError(`${message} To take it, add --cpu ${offer.scenario.cpu}.`);
  }
  if (isThisMachine) return withSysfs(scenario);
  // What the flags say stands above what a file says.
  const described = offer?.scenario ?? scenario;
  if (cpu === undefined || named.cpu === described.cpu) return { scenario: described, message };
  return {
    scenario: { ...described, cpu: named.cpu },
    message: `${message} --cpu makes it ${named.cpu}.`,
  };
}

async function scenarioOf(options: CountersOptions) {
  const { events, eventFile, observed, counters } = options;
  const list = events.length === 1 ? events[0] : events.map((one) => `-e ${quote(one)}`).join(' ');
  const start = {
    version: 1,
    kind: 'stat',
    cpu: '',
    smt: true,
    watchdog: true,
    events: list,
  } as const;
  const { scenario: found, message } = await withMachine(start, options);
  const { smt = found.smt, watchdog = found.watchdog, guest = found.guest } = options;
  let scenario: StatScenario = {
    ...found,
    smt,
    watchdog,
    guest,
    counters: counters ?? found.counters,
  };
  for (const [kind, path] of [
    ['events', eventFile],
    ['output', observed],
  ] as const) {
    if (path) ({ scenario } = await stat.absorb(scenario, [kind], readText(path)));
  }
  return { scenario, message };
}

export async function counters(options: CountersOptions): Promise<void> {
  const { scenario, message } = await scenarioOf(options);
  const result = await stat.run(scenario);
  const plan = options.regroup ? await stat.plan(scenario) : undefined;
  const { cpu, smt, watchdog, guest, counters: given } = scenario;
  const machine = { cpu, smt, watchdog, guest, counters: given, message };
  if (options.json) return printJson({ ...result, machine, plan });
  printLines([
    ...(message ? [message, ''] : []),
    ...predictionLines(result),
    ...(plan ? planLines(plan) : []),
  ]);
}
