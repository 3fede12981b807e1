import { counterList, counterName, FIRST_FIXED } from '../../../base/counter-names';
import { listOf } from '../../../base/units';
import type { Constraint } from '../assign/constraint';
import type { Encoding, Fields } from './encoding';

export const NO_REGISTER = -1;

/** What an encoding needs of a PMU. */
export interface Rule {
  constraint: Constraint;
  /** With SMT, it leaks into the sibling thread, and the kernel halves the general counters. */
  corrupts: boolean;
  /** The extra register that holds its config1: an index of the model's `registers`. */
  register: number;
  /** The bits that this register takes. */
  validBits?: bigint;
  /** It may use the other register of that name. */
  movable: boolean;
}

/** One call of perf_event_open(), as a driver sees it. */
export interface Request extends Encoding {
  /** A generic or cache name, whose encoding is the kernel's own. */
  legacy: boolean;
  modifiers: string;
  precise: number;
  samples: boolean;
  systemWide: boolean;
  /** The first event of its group, unless that is a software event. */
  leader?: Encoding;
}

export interface Objection {
  errno: 'ENOENT' | 'EINVAL' | 'EOPNOTSUPP';
  /** A clause in lower case. */
  why: string;
}

/** What the CPUs of one vendor have in common. */
export interface Driver {
  vendor: 'Intel' | 'AMD' | 'Arm';
  /** x86 searches for an assignment of all events. Arm gives each the first free counter. */
  placement: 'search' | 'first-free';
  /** Whether distributions run the NMI watchdog on it. */
  usualWatchdog: boolean;
  /** The PMU's name in sysfs, and the other names that it has on some machines. */
  pmuName: string;
  otherPmuNames?: RegExp;
  /** Its own name for its one fixed counter. */
  fixedName?: string;
  /** Encodings that perf puts in place of the vendor's. */
  overrides?: Map<string, string>;
  /** Why it refuses the event, or the name of another PMU that it hands the event to. */
  check(request: Request, pmu: Pmu): Objection | { handedTo: string } | undefined;
}

/** Events that are read from one register, in a group that `slots` leads. */
export interface Topdown {
  metrics: number;
  isSlots(config: bigint): boolean;
  /** Which metric it is, if it has the encoding of one. */
  metricOf(config: bigint): number | undefined;
}

/** What the kernel knows about one kind of core. */
export interface PmuModel {
  driver: Driver;
  general: number;
  /** If it differs: the number of general counters when SMT is off in firmware. */
  generalWithoutSmt?: number;
  /** Bit N is fixedN. */
  fixedMask: number;
  topdown?: Topdown;
  /** With SMT on, its rules' `corrupts` holds. */
  htBug?: boolean;
  /** The most `p` modifiers that it accepts. */
  maxPrecise: number;
  /** The terms of `cpu/…/`. */
  fields: Fields;
  /** Encodings of the generic names that it has. */
  generic: Record<string, string>;
  cache: CacheTable;
  /** Encodings of the names in sysfs. */
  aliases: Record<string, string>;
  /** The name of each extra register. */
  registers: readonly string[];
  /** A published measurement that differs when an event with this config is multiplexed. */
  knownGap?: { config: bigint; message: string };
  rule(encoding: Encoding, precise: number, general: number): Rule;
}

/** One PMU of a machine as it was booted. With no general counter, the machine has no PMU. */
export interface Pmu extends PmuModel {
  name: string;
  /** On a hybrid: "P-cores" or "E-cores". */
  cores?: string;
  /** Encodings of the vendor's event names. */
  catalog: Map<string, string>;
}

export type Cache = 'L1-dcache' | 'L1-icache' | 'LLC' | 'dTLB' | 'iTLB' | 'branch' | 'node';

/**
 * For each cache, the encodings of loads, load misses, stores, store misses, prefetches and
 * prefetch misses. "-", or the end of the row, is ENOENT; "!" is EINVAL.
 */
export type CacheTable = Record<Cache, string>;

/** The mask of general counters `first` to `last`. */
export function gp(first: number, last = first): number {
  return (1 << (last + 1)) - (1 << first);
}

/** The mask of the counters on which a pair can start. */
export const pairStarts = (general: number) => 0x5555 & ((1 << Math.max(0, general - 1)) - 1);

export function ruleOf(general: number, fixed = 0, flags?: Partial<Constraint>): Rule {
  const constraint = { general, fixed, overlap: false, pair: false, ...flags };
  return { constraint, corrupts: false, register: NO_REGISTER, movable: false };
}

export const invalid = (why: string): Objection => ({ errno: 'EINVAL', why });

export function isSlots(encoding: Encoding | undefined, { topdown }: Pmu): boolean {
  return encoding !== undefined && topdown?.isSlots(encoding.config) === true;
}

/** Which of the PMU's topdown metrics this is. */
export function topdownMetricOf(encoding: Encoding | undefined, { topdown }: Pmu) {
  const metric = encoding && topdown?.metricOf(encoding.config);
  return metric !== undefined && metric < (topdown?.metrics ?? 0) ? metric : undefined;
}

export function nameOfCounter(counter: number, { driver }: Pmu): string {
  return (counter === FIRST_FIXED && driver.fixedName) || counterName(counter);
}

/** Rising counters in a sentence. */
export function nameCounters(counters: readonly number[], pmu: Pmu): string {
  if (!pmu.driver.fixedName || !counters.includes(FIRST_FIXED)) return counterList(counters);
  return listOf(counters.map((counter) => nameOfCounter(counter, pmu)));
}
