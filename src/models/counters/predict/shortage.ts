import { FIRST_FIXED } from '../../../base/counter-names';
import { WATCHDOG } from '../../../base/stat-words';
import { listOf, plural } from '../../../base/units';
import { bitCount, countersOf } from '../assign/constraint';
import { nameCounters, type Pmu } from '../cpu/pmu';
import { type Claim, countersHeld } from './claim';
import { costOf, type CounterSet, demandOn, hasAllGeneral, type Limit, limitsOn } from './limits';

/** A reason why some claims cannot all be on the PMU beside the resident ones. */
export interface Shortage {
  concerns: (claim: Claim) => boolean;
  /** A clause in lower case, about a subject in the singular such as "this group". */
  describe: (subject: string) => string;
}

export interface Crowd {
  pmu: Pmu;
  claims: readonly Claim[];
  /** On the PMU for good, each on the counter that it remembers. */
  resident: readonly Claim[];
  nameOf: (event: number) => string;
  /** Validation knows nothing of the HT bug. */
  validating?: boolean;
}

/** "the watchdog holds fixed1, so " */
function holding(holders: readonly Claim[], what: string, { nameOf }: Crowd): string {
  if (holders.length === 0) return '';
  const pinned = holders.filter(({ event }) => event !== WATCHDOG);
  const names = [
    ...(pinned.length < holders.length ? ['the watchdog'] : []),
    ...(pinned.length === 1 ? [`the pinned ${nameOf(pinned[0].event)}`] : []),
    ...(pinned.length > 1 ? [`${pinned.length} pinned events`] : []),
  ];
  return `${listOf(names)} ${holders.length === 1 ? 'holds' : 'hold'} ${what}, so `;
}

function heldCounters(holders: readonly Claim[]): number[] {
  return holders.flatMap(countersHeld).sort((a, b) => a - b);
}

function describeCounters(limit: Limit, counters: CounterSet, crowd: Crowd, subject: string) {
  const holders = crowd.resident.filter((claim) => costOf(limit, claim) > 0);
  const held = heldCounters(holders);
  const start = holding(holders, nameCounters(held, crowd.pmu), crowd);
  const demand = demandOn(limit, crowd.claims);
  if (held.length >= limit.size) return `${start}no counter that ${subject} can use is left`;
  if (limit.size === 1) {
    return `${subject} has ${demand} events that can use only ${nameCounters(countersOf(counters), crowd.pmu)}`;
  }
  const heldGeneral = held.filter((counter) => counter < FIRST_FIXED).length;
  const need = demand - (bitCount(counters.fixed) - (held.length - heldGeneral));
  const have = bitCount(counters.general) - heldGeneral;
  const which = hasAllGeneral(counters, crowd.pmu)
    ? plural(have, 'general counter')
    : `${plural(have, 'counter')} in ${nameCounters(countersOf({ ...counters, fixed: 0 }), crowd.pmu)}`;
  const pairs = crowd.claims.some(({ constraint }) => constraint.pair) ? ' (a pair takes two)' : '';
  return `${start}${subject} needs ${need} of ${heldGeneral ? `the ${which} left` : which}${pairs}`;
}

function describeLimit(limit: Limit, crowd: Crowd, subject: string): string {
  if (limit.kind === 'counters') return describeCounters(limit, limit.counters, crowd, subject);
  const register = `${limit.kind === 'register' ? limit.name : ''} register`;
  const holders = crowd.resident.filter((claim) => costOf(limit, claim) > 0);
  const values = demandOn(limit, [...holders, ...crowd.claims]);
  const counting = holders.length > 0 ? 'with the pinned events, ' : '';
  return `${counting}${subject} needs ${values} different values in ${plural(limit.size, register)}`;
}

function htBugShortage(crowd: Crowd): Shortage[] {
  const all = [...crowd.resident, ...crowd.claims];
  const culprit = all.find(({ corrupts }) => corrupts);
  const onFixed = bitCount(all.reduce((mask, { constraint }) => mask | constraint.fixed, 0));
  const need = all.length - onFixed;
  const have = crowd.pmu.general >> 1;
  if (!culprit || crowd.validating || need <= have) return [];
  const pinned = crowd.resident.some(({ event }) => event !== WATCHDOG)
    ? ' with the pinned events'
    : '';
  return [
    {
      concerns: ({ constraint }) => constraint.fixed === 0,
      describe: (subject) =>
        `the HT bug leaves ${have} general counters while ${crowd.nameOf(culprit.event)} is on, and ${subject} needs ${need}${pinned}`,
    },
  ];
}

function hasOwnCounter(claim: Claim, limit: Limit, all: readonly Claim[]): boolean {
  const { fixed } = claim.constraint;
  const isRival = (other: Claim) => other !== claim && (other.constraint.fixed & fixed) !== 0;
  return limit.kind === 'counters' && fixed !== 0 && !all.some(isRival);
}

/** The limits that the claims exceed, the most overdrawn first. */
export function shortagesOf(crowd: Crowd): Shortage[] {
  const all = [...crowd.resident, ...crowd.claims];
  const exceeded = limitsOn(crowd.pmu, all)
    .filter((limit) => limit.kind !== 'ht-bug' && demandOn(limit, all) > limit.size)
    .map((limit) => {
      const taken = demandOn(limit, crowd.resident);
      return { limit, ratio: (demandOn(limit, all) - taken) / Math.max(limit.size - taken, 0.5) };
    })
    .sort((a, b) => b.ratio - a.ratio)
    .map(({ limit }): Shortage => ({
      concerns: (claim) => costOf(limit, claim) > 0 && !hasOwnCounter(claim, limit, all),
      describe: (subject) => describeLimit(limit, crowd, subject),
    }));
  return [...htBugShortage(crowd), ...exceeded];
}

/** Why one group does not go on. */
export function whyNoFit(crowd: Crowd, subject: string): string {
  return (
    shortagesOf(crowd).at(0)?.describe(subject) ??
    (crowd.pmu.driver.placement === 'search'
      ? `an assignment for ${subject} exists, but the kernel's search does not find it`
      : `each event takes the first free counter, which leaves ${subject} without a pair`)
  );
}
