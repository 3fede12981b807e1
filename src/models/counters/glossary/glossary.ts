import { plural } from '../../../base/units';
import { countersOf } from '../assign/constraint';
import type { Machine } from '../cpu/machine';
import { nameCounters, type Pmu } from '../cpu/pmu';
import { knownNames, lookUpName } from '../input/resolve';
import { printedName } from '../metrics/metric-events';
import { claimOf } from '../predict/claim';
import { wordsForEvent } from './event-words';
import { wordsForMetric } from './metric-words';

/** A name that -e or -M takes. */
export interface GlossaryEntry {
  name: string;
  option: '-e' | '-M';
  /** What it measures, for the names that we have words for. */
  meaning?: string;
  /** An event's encoding and counters, a metric's events, or a group's metrics. */
  facts: string;
}

const MOST_NAMES = 6;

function some(names: readonly string[], kind: string): string {
  const more = names.length > MOST_NAMES ? ', …' : '';
  const list = names.length > 0 ? `: ${names.slice(0, MOST_NAMES).join(', ')}${more}` : '';
  return plural(names.length, kind) + list;
}

function factsOn(name: string, pmu: Pmu): string | undefined {
  const meaning = lookUpName(name.toLowerCase(), pmu);
  if (!meaning || meaning.absent) return undefined;
  const { constraint, metric } = claimOf(0, meaning, 0, pmu);
  const counters = countersOf(constraint);
  const place = metric
    ? 'read beside slots'
    : counters.length === 0
      ? 'no counter here'
      : `${constraint.pair ? 'a pair from' : 'on'} ${nameCounters(counters, pmu)}`;
  const extra = meaning.config1 === 0n ? '' : `, config1 0x${meaning.config1.toString(16)}`;
  return `${pmu.cores ? `${pmu.cores}: ` : ''}r${meaning.config.toString(16)}${extra}, ${place}`;
}

function eventEntries({ pmus }: Machine): GlossaryEntry[] {
  return knownNames(pmus).map((name) => ({
    name,
    option: '-e',
    meaning: wordsForEvent(name),
    facts: pmus.flatMap((pmu) => factsOn(name, pmu) ?? []).join('; ') || 'takes no counter',
  }));
}

function metricEntries({ metrics, smt }: Machine): GlossaryEntry[] {
  const names = new Set([...metrics.groupNames(), ...metrics.all.map(({ name }) => name)]);
  return [...names].map((name) => {
    const members = metrics.matching(name);
    const memberNames = [...new Set(members.map((member) => member.name))];
    const events = () =>
      members.flatMap((own) => [...metrics.eventsOf(own, { smt, coreWide: false })]);
    const facts =
      memberNames.join() === name
        ? some([...new Set(events())].map(printedName), 'event')
        : some(memberNames, 'metric');
    return { name, option: '-M', meaning: wordsForMetric(name), facts };
  });
}

/** Every event, group of metrics and metric of this machine. */
export function glossaryOf(machine: Machine): GlossaryEntry[] {
  return [...eventEntries(machine), ...metricEntries(machine)];
}
