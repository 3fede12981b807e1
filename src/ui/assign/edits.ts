import { ASSIGN_LIMITS } from '../../base/assign-limits';
import { FIRST_FIXED, FIRST_METRIC } from '../../base/counter-names';
import { isSameJson, withoutUnset } from '../../base/json-values';
import type { Diagnosis } from '../../models/counters/assign/diagnosis';
import type { AssignCounters, AssignEvent, AssignScenario } from '../../scenario/assign';
import { editScenario } from '../shell/workspace';

type Bank = keyof AssignCounters;
type Mask = NonNullable<AssignEvent['shelved']>;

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

/** What is out of reach unless the event says otherwise: one that uses every general counter would use more. */
function impliedShelf({ general }: AssignEvent, counters: AssignCounters): Mask {
  const usesAll = counters.general > 0 && new Set(general).size === counters.general;
  return { general: usesAll ? upTo(ASSIGN_LIMITS.general).slice(counters.general) : [] };
}

/** How many of a bank's counters the event can be given. */
function reachOf({ pair, overlap }: AssignEvent, bank: Bank, counters: AssignCounters): number {
  if (bank === 'general') return counters.general - (pair ? 1 : 0);
  return overlap ? 0 : (counters[bank] ?? 0);
}

/** Splits the event's whole mask anew, into the counters within reach and those shelved until they are. */
function refitted(event: AssignEvent, hidden: Mask, counters: AssignCounters): AssignEvent {
  const fitted = { ...event };
  const shelved: Mask = { general: [] };
  for (const bank of BANKS) {
    const whole = [...new Set([...(event[bank] ?? []), ...(hidden[bank] ?? [])])];
    whole.sort((a, b) => a - b);
    const reach = reachOf(event, bank, counters);
    if (whole.length > 0) fitted[bank] = whole.filter((bit) => bit < reach);
    if (whole.some((bit) => bit >= reach)) shelved[bank] = whole.filter((bit) => bit >= reach);
  }
  const isImplied = isSameJson(shelved, impliedShelf(fitted, counters));
  return { ...fitted, shelved: isImplied ? undefined : shelved };
}

const shelfOf = (event: AssignEvent, counters: AssignCounters) =>
  event.shelved ?? impliedShelf(event, counters);

export function changeEvent(
  scenario: AssignScenario,
  index: number,
  change: Partial<AssignEvent>,
): AssignScenario {
  const { counters, events } = scenario;
  const changed = { ...events[index], ...change };
  const event = refitted(changed, shelfOf(changed, counters), counters);
  return { ...scenario, events: events.with(index, event) };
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

export function resize(scenario: AssignScenario, bank: Bank, count: number): AssignScenario {
  const counters = {
    ...scenario.counters,
    [bank]: bank === 'metrics' ? count || undefined : count,
  };
  const events = scenario.events.map((event) =>
    refitted(event, shelfOf(event, scenario.counters), counters),
  );
  return { ...scenario, counters, events };
}

export function withView(scenario: AssignScenario, change: AssignScenario['view']): AssignScenario {
  return { ...scenario, view: withoutUnset({ ...scenario.view, ...change }) };
}

export function addEvent(scenario: AssignScenario): AssignScenario {
  const names = upTo(ASSIGN_LIMITS.events + 1).map(
    (i) => `event ${scenario.events.length + i + 1}`,
  );
  const name = names.find((free) => scenario.events.every((event) => event.name !== free)) ?? '';
  const event = { name, general: upTo(scenario.counters.general) };
  const selected = scenario.events.length;
  return withView({ ...scenario, events: [...scenario.events, event] }, { selected });
}

export function removeEvent(scenario: AssignScenario, index: number): AssignScenario {
  const events = scenario.events.toSpliced(index, 1);
  return withView({ ...scenario, events }, { selected: undefined });
}

export function moveEvent(scenario: AssignScenario, from: number, to: number): AssignScenario {
  const events = scenario.events.toSpliced(from, 1).toSpliced(to, 0, scenario.events[from]);
  const selected = events.indexOf(scenario.events[scenario.view?.selected ?? -1]);
  return withView({ ...scenario, events }, { selected: selected < 0 ? undefined : selected });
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
