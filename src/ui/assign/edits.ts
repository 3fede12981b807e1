import { ASSIGN_LIMITS } from '../../base/assign-limits';
import { FIRST_FIXED, FIRST_METRIC } from '../../base/counter-names';
import type { Diagnosis } from '../../models/counters/assign/diagnosis';
import type { AssignCounters, AssignEvent, AssignScenario } from '../../scenario/assign';
import { editScenario } from '../shell/workspace';

type Bank = keyof AssignCounters;

const FIRST_COUNTER = { general: 0, fixed: FIRST_FIXED, metrics: FIRST_METRIC };
const BANKS = ['general', 'fixed', 'metrics'] as const;

const upTo = (count = 0) => Array.from({ length: count }, (_, index) => index);

/** An edited scenario is no longer what its title says. */
export function apply({ title: _title, ...scenario }: AssignScenario, merge?: string): void {
  editScenario(scenario, { merge });
}

/** The kernel's numbers of all the counters that exist, in the order in which it tries them. */
export function allCounters(counters: AssignCounters): number[] {
  const banks = ['fixed', 'metrics', 'general'] as const;
  return banks.flatMap((bank) => upTo(counters[bank]).map((bit) => FIRST_COUNTER[bank] + bit));
}

const hasFixed = ({ fixed, metrics }: AssignEvent) => Boolean(fixed?.length || metrics?.length);

/** Why a switch cannot be turned on: the combinations that a scenario may not have. */
export function flagObstacle(event: AssignEvent, flag: 'overlap' | 'pair'): string | undefined {
  if (event[flag === 'pair' ? 'overlap' : 'pair']) return 'A pair cannot have the overlap flag.';
  if (flag === 'overlap' && hasFixed(event)) return 'Overlap needs general counters only.';
  return undefined;
}

export function edgeObstacle(scenario: AssignScenario, index: number, counter: number) {
  const { overlap, pair } = scenario.events[index];
  if (overlap && counter >= FIRST_FIXED) return 'Overlap needs general counters only.';
  if (pair && counter === scenario.counters.general - 1)
    return 'A pair needs the next counter too.';
  return undefined;
}

/** Drops the counters that no longer exist, or that a pair cannot start on. */
function trimmed(event: AssignEvent, counters: AssignCounters): AssignEvent {
  const kept = { ...event };
  for (const bank of BANKS) {
    const limit = (counters[bank] ?? 0) - (bank === 'general' && event.pair ? 1 : 0);
    const allowed = event[bank]?.filter((bit) => bit < limit);
    if (allowed) kept[bank] = allowed;
  }
  return kept;
}

export function changeEvent(
  scenario: AssignScenario,
  index: number,
  change: Partial<AssignEvent>,
): AssignScenario {
  const event = trimmed({ ...scenario.events[index], ...change }, scenario.counters);
  return { ...scenario, events: scenario.events.with(index, event) };
}

function placeOf(counter: number) {
  const bank = BANKS.findLast((name) => counter >= FIRST_COUNTER[name]) ?? 'general';
  return { bank, bit: counter - FIRST_COUNTER[bank] };
}

export function allows(event: AssignEvent, counter: number): boolean {
  const { bank, bit } = placeOf(counter);
  return event[bank]?.includes(bit) ?? false;
}

export function toggleEdge(scenario: AssignScenario, index: number, counter: number) {
  const { bank, bit } = placeOf(counter);
  const bits = scenario.events[index][bank] ?? [];
  const toggled = bits.includes(bit) ? bits.filter((other) => other !== bit) : [...bits, bit];
  return changeEvent(scenario, index, { [bank]: toggled.sort((a, b) => a - b) });
}

/** An event that could use every general counter goes on doing so. */
export function resize(scenario: AssignScenario, bank: Bank, count: number): AssignScenario {
  const counters = { ...scenario.counters, [bank]: count };
  const events = scenario.events.map((event) => {
    const usesAll = new Set(event.general).size === (scenario.counters.general || NaN);
    return trimmed(usesAll ? { ...event, general: upTo(counters.general) } : event, counters);
  });
  return { ...scenario, counters, events };
}

export function addEvent(scenario: AssignScenario): AssignScenario {
  const names = upTo(ASSIGN_LIMITS.events + 1).map(
    (i) => `event ${scenario.events.length + i + 1}`,
  );
  const name = names.find((free) => scenario.events.every((event) => event.name !== free)) ?? '';
  const event = { name, general: upTo(scenario.counters.general) };
  return { ...scenario, events: [...scenario.events, event] };
}

export function removeEvent(scenario: AssignScenario, index: number): AssignScenario {
  return { ...scenario, events: scenario.events.toSpliced(index, 1) };
}

export function moveEvent(scenario: AssignScenario, from: number, to: number): AssignScenario {
  const events = scenario.events.toSpliced(from, 1).toSpliced(to, 0, scenario.events[from]);
  return { ...scenario, events };
}

export function withRemedy(
  scenario: AssignScenario,
  { flag, ...limits }: NonNullable<Diagnosis['remedy']>,
): AssignScenario {
  const events = scenario.events.map((event, index) =>
    flag.includes(index) ? { ...event, overlap: true } : event,
  );
  // A gpmax that follows the number of counters goes on doing so.
  const followsCounters = limits.maxGeneral === scenario.counters.general;
  return { ...scenario, ...limits, events, ...(followsCounters && { maxGeneral: undefined }) };
}
