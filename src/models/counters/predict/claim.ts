import { WATCHDOG } from '../../../base/stat-words';
import type { Constraint } from '../assign/constraint';
import { NO_COUNTER } from '../assign/kernel';
import { selectorOf } from '../cpu/encoding';
import { metricOf } from '../cpu/intel-rules';
import { NO_REGISTER, type Pmu } from '../cpu/pmu';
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
  value: bigint;
  /** The counter that it last ran on. */
  counter: number;
}

export function claimOf(event: number, meaning: Meaning, precise: number, pmu: Pmu): Claim {
  const { config, config1, rules } = meaning;
  const { constraint, corrupts } = (rules[precise] ??= pmu.rule(config, precise, pmu.general));
  return {
    event,
    pmu,
    constraint,
    corrupts: corrupts && pmu.htBug,
    metric: pmu.metrics > 0 && metricOf(config) !== undefined,
    register: pmu.registers[selectorOf(config)]?.register ?? NO_REGISTER,
    value: config1,
    counter: NO_COUNTER,
  };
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
