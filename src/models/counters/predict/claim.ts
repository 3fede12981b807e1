import { WATCHDOG } from '../../../base/stat-words';
import { FIRST_FIXED } from '../../../base/counter-names';
import { type Constraint, METRIC_SHIFT } from '../assign/constraint';
import { NO_COUNTER } from '../assign/kernel';
import { gp, type Pmu, type Rule } from '../cpu/pmu';
import { lookUpName, type Meaning } from '../input/resolve';

/** What one hardware event needs of a PMU, and what it remembers from running there. */
export interface Claim {
  /** The event's index, or WATCHDOG. */
  event: number;
  pmu: Pmu;
  constraint: Constraint;
  /** It makes the HT bug's workaround halve the general counters. */
  corrupts: boolean;
  metric: boolean;
  /** An offcore event keeps the register that it was last moved to. */
  register: number;
  movable: boolean;
  value: bigint;
  /** The counter that it last ran on. */
  counter: number;
}

/** The rule, cut to the counters that this machine has. */
function ruleOn(pmu: Pmu, meaning: Meaning, precise: number): Rule {
  const rule = pmu.rule(meaning, precise, pmu.general);
  const metrics = pmu.topdown ? -1 << METRIC_SHIFT : 0;
  const general = rule.constraint.general & gp(0, pmu.general - 1);
  const fixed = rule.constraint.fixed & (pmu.fixedMask | metrics);
  return { ...rule, constraint: { ...rule.constraint, general, fixed } };
}

export function claimOf(event: number, meaning: Meaning, precise: number, pmu: Pmu): Claim {
  const rule = (meaning.rules[precise] ??= ruleOn(pmu, meaning, precise));
  return {
    event,
    pmu,
    constraint: rule.constraint,
    corrupts: rule.corrupts && pmu.htBug === true,
    metric: pmu.topdown?.metricOf(meaning.config) !== undefined,
    register: rule.register,
    movable: rule.movable,
    value: meaning.config1,
    counter: NO_COUNTER,
  };
}

/** The counters that a claim occupies where it last ran. */
export function countersHeld({ counter, constraint }: Claim): number[] {
  return constraint.pair && counter < FIRST_FIXED ? [counter, counter + 1] : [counter];
}

const watchdogs = new WeakMap<Pmu, Claim>();

/** The NMI watchdog is a pinned `cycles` event. */
export function watchdogClaim(pmu: Pmu): Claim {
  let claim = watchdogs.get(pmu);
  if (!claim) {
    const cycles = lookUpName('cycles', pmu);
    if (!cycles) throw new Error(`${pmu.name} has no cycles event.`);
    watchdogs.set(pmu, (claim = claimOf(WATCHDOG, cycles, 0, pmu)));
  }
  return { ...claim };
}
