import type { Constraint } from '../assign/constraint';
import type { Vendor } from './encoding';

/** The counters that an encoding may use. */
export interface Rule {
  constraint: Constraint;
  /** Under the HT bug, this event leaks into the sibling thread's counter. */
  corrupts: boolean;
}

export const REGISTERS = ['offcore', 'offcore', 'load-latency', 'frontend'] as const;
export const [OFFCORE_0, OFFCORE_1, LOAD_LATENCY, FRONTEND] = REGISTERS.keys();
export const NO_REGISTER = -1;

/** The extra register that an encoding needs: an index of REGISTERS. */
export interface RegisterUse {
  register: number;
  validBits: bigint;
}

/** What the kernel's driver knows about one kind of core. */
export interface PmuModel {
  vendor: Vendor;
  general: number;
  /** If it differs: the number of general counters when SMT is off in firmware. */
  generalWithoutSmt?: number;
  fixed: number;
  metrics: number;
  /** With SMT on. */
  htBug: boolean;
  /** The most `p` modifiers that it accepts. */
  maxPrecise: number;
  /** Encodings of the generic names that it has. */
  generic: Record<string, string>;
  cache: CacheTable;
  /** Encodings of the names in sysfs. */
  aliases: Record<string, string>;
  /** By umask and event code. */
  registers: Record<number, RegisterUse>;
  rule(config: bigint, precise: number, general: number): Rule;
}

/** One PMU of a machine as it was booted. */
export interface Pmu extends PmuModel {
  name: string;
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
  return (2 << last) - (1 << first);
}

export function ruleOf(general: number, fixed = 0, flags?: Partial<Constraint>): Rule {
  return { constraint: { general, fixed, overlap: false, pair: false, ...flags }, corrupts: false };
}
