import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import type { Machine } from '../cpu/machine';
import { type Command, optionsNamed } from '../input/command';
import { isAmong, type StoredMetric, type Variant } from './catalog';
import { type MetricRequest, metricsNamed } from './request';

/** One string that perf hands to its event parser. Events have the names of perf's tables. */
export interface ExpandedList {
  grouped: boolean;
  modifiers: string;
  events: string[];
}

export interface Expansion {
  /** In the order in which perf opens them. */
  lists: ExpandedList[];
  /** In the order of perf's table, each with the list from which it reads. */
  metrics: { metric: StoredMetric; modifiers: string; list: ExpandedList }[];
}

interface Choice {
  metric: StoredMetric;
  modifiers: string;
  grouped: boolean;
  /** Without tool events. */
  events: Set<string>;
  tools: string[];
}

const TOOL_EVENTS = ['duration_time', 'user_time', 'system_time'];
const FIBONACCI = 11_400_714_819_323_198_485n;
const hashes = new Map<string, number>();

export const isToolEvent = (name: string) => TOOL_EVENTS.includes(name);

/** perf lists events in the order of its hash table. Names in one bucket may be the other way round. */
function hashOf(name: string): number {
  let hash = hashes.get(name);
  if (hash === undefined) {
    const sum = Array.from(name).reduce(
      (total, letter) => total * 31n + BigInt(letter.charCodeAt(0)),
      0n,
    );
    hashes.set(name, (hash = Number(BigInt.asUintN(64, sum * FIBONACCI))));
  }
  return hash;
}

/** With SMT, -C is taken to name single threads: the command does not show which are siblings. */
export function variantOf({ smt }: Machine, command: Command): Variant {
  const has = (...names: string[]) => optionsNamed(command, ...names).length > 0;
  return { smt, coreWide: has('C', 'cpu') ? has('a', 'all-cpus') && !smt : command.systemWide };
}

/** Whether the thresholds of these metrics need events that their values do not. */
export function thresholdsAddEvents(
  words: MetricRequest['words'],
  machine: Machine,
  command: Command,
): boolean {
  const countOf = (metric: StoredMetric, withThreshold: boolean) =>
    machine.metrics.eventsOf(metric, variantOf(machine, command), withThreshold).size;
  return words
    .flatMap(({ name }) => metricsNamed(name, machine, command))
    .some((metric) => countOf(metric, true) !== countOf(metric, false));
}

function mayGroup({ grouping }: StoredMetric, { smt, watchdog }: Machine): boolean {
  return { always: true, never: false, 'without-smt': !smt, 'without-watchdog': !watchdog }[
    grouping ?? 'always'
  ];
}

function choicesOf(request: MetricRequest, machine: Machine, command: Command): Choice[] {
  const variant = variantOf(machine, command);
  const named = request.words.flatMap((word) =>
    metricsNamed(word.name, machine, command).map((metric) => ({ metric, ...word })),
  );
  if (named.length > STAT_LIMITS.events) {
    throw new InputError(
      `-M stands for more than ${STAT_LIMITS.events} metrics. Take fewer at a time.`,
    );
  }
  return named.map(({ metric, name, modifiers }) => {
    const events = machine.metrics.eventsOf(metric, variant, request.withThresholds);
    const tools = TOOL_EVENTS.filter((tool) => events.delete(tool));
    const grouped =
      request.grouped && !isAmong(name, metric.ungroupedIn) && mayGroup(metric, machine);
    return { metric, modifiers, grouped, events, tools };
  });
}

/** The largest come first, so that smaller metrics can read from their lists. */
function inMergingOrder(choices: readonly Choice[], { words }: MetricRequest): Choice[] {
  const sorted = choices.toReversed().sort((a, b) => b.events.size - a.events.size);
  if (words.map(({ name }) => name).join() !== 'Default') return sorted;
  const keyOf = ({ metric }: Choice) => `${metric.heading ?? ''} ${metric.name}`;
  return sorted.sort((a, b) => Number(keyOf(a) < keyOf(b)) - Number(keyOf(a) > keyOf(b)));
}

/** The lists that perf builds for one request: parse_groups() of metricgroup.c. */
export function expand(request: MetricRequest, machine: Machine, command: Command): Expansion {
  const choices = choicesOf(request, machine, command);
  const allTools = TOOL_EVENTS.filter((tool) => choices.some(({ tools }) => tools.includes(tool)));
  const listOf = ({ grouped, modifiers, events, tools }: Omit<Choice, 'metric'>): ExpandedList => {
    const counted = [...events].sort((a, b) => hashOf(a) - hashOf(b));
    const all = [...counted, ...(request.merged ? allTools : tools)];
    return {
      grouped: grouped && counted.length > 0,
      modifiers,
      events: all.length > 0 ? all : ['duration_time'],
    };
  };
  const loose = choices.filter(
    ({ grouped, modifiers }) => request.merged && !grouped && !modifiers,
  );
  const pooled = new Set(loose.flatMap(({ events }) => [...events]));
  const pool = listOf({ grouped: false, modifiers: '', events: pooled, tools: [] });

  const owners = new Map<Choice, ExpandedList>();
  // Once there is a pool, even a metric with modifiers reads from it, although it added nothing.
  const readers = choices.filter(({ grouped }) => loose.length > 0 && !grouped);
  const sources = new Map(readers.map((choice) => [choice, pool]));
  for (const choice of inMergingOrder(choices, request)) {
    if (sources.has(choice)) continue;
    const covers = ([other]: [Choice, ExpandedList]) =>
      other.modifiers === choice.modifiers &&
      other.metric.pmu === choice.metric.pmu &&
      [...choice.events].every((event) => other.events.has(event));
    const shared = request.merged ? [...owners].find(covers)?.[1] : undefined;
    const list = shared ?? listOf(choice);
    if (!shared) owners.set(choice, list);
    sources.set(choice, list);
  }
  return {
    lists: [...(loose.length > 0 ? [pool] : []), ...owners.values()],
    metrics: choices.map((choice) => ({ ...choice, list: sources.get(choice) ?? pool })),
  };
}
