import { METRIC_SHIFT } from '../../assign/constraint';
import { gp, type PmuModel, type Rule, ruleOf } from '../pmu';
import { selectorOf } from '../x86';
import { type Registers, withRegister } from './registers';

const EDGE_INV_CMASK = 0xff84_0000n;
const ANY_THREAD = 1n << 21n;
const IN_TX_CHECKPOINTED = 1n << 33n;
const IN_TX = (1n << 32n) | IN_TX_CHECKPOINTED;
const FILTERS = EDGE_INV_CMASK | IN_TX;
export const FILTERS_AND_ANY = FILTERS | ANY_THREAD;

const CYCLES = 0x003c;
const INSTRUCTIONS = 0x00c0;
const FIRST_METRIC_UMASK = 0x80;

/**
 * Encodings, apart by spaces, and the counters that they get. An encoding is an event code ("cd"),
 * a range of codes ("d0-d3"), umask and code ("01c0"), a code with certain umask bits ("a3+08"),
 * or a whole config with its filters ("108001c0").
 */
export type Row = [encodings: string, general: number, more?: { fixed?: number; htBug?: true }];

export interface IntelTables {
  /** For each fixed counter, the encodings that it counts. */
  fixed: Record<number, string>;
  metrics: number;
  rows: Row[];
  /** Consulted first for precise events. An encoding with a filter matches only as a whole config. */
  pebsRows: Row[];
  /** Like pebsRows, but whatever the filters. */
  pebsFilteredRows?: Row[];
  /** What a precise event that is in no PEBS row gets: nothing, or its usual counters. */
  pebsElse: 'refused' | 'usual';
  /** What precise `cycles` becomes, for :p and :pp, and for :ppp. */
  preciseCycles?: [bigint, bigint];
  /** Where :ppp goes: `instructions`, and all else. */
  mostPrecise?: { instructions: Rule; others?: (usual: Rule) => Rule };
  registers: Registers;
  hasTsx: boolean;
}

/** It is given the umask and code, with the low filter bits above them. */
type Matcher = (bits: number) => boolean;

function matcherOf(pattern: string): Matcher {
  const [first, second] = pattern.split(/[-+]/).map((digits) => parseInt(digits, 16));
  if (pattern.includes('-')) return (bits) => (bits & 0xff) >= first && (bits & 0xff) <= second;
  if (pattern.includes('+'))
    return (bits) => (bits & (0xff | (second << 8))) === (first | (second << 8));
  const mask = pattern.length === 8 ? -1 : (1 << (4 * pattern.length)) - 1;
  return (bits) => (bits & mask) === first;
}

const matchers = new Map<string, { test: Matcher; whole: boolean }[]>();

/** With `strict`, an encoding with a filter matches only as a whole config. */
function matches(encodings: string, config: bigint, strict = false): boolean {
  let compiled = matchers.get(encodings);
  if (!compiled) {
    compiled = encodings
      .split(' ')
      .map((text) => ({ test: matcherOf(text), whole: text.length === 8 }));
    matchers.set(encodings, compiled);
  }
  const bits = Number(config & (EDGE_INV_CMASK | ANY_THREAD | 0xffffn));
  const needsWhole = strict && (config & FILTERS_AND_ANY) !== 0n;
  return compiled.some(({ test, whole }) => (whole || !needsWhole) && test(bits));
}

function lookUp(rows: readonly Row[], config: bigint, strict = false): Rule | undefined {
  const row = rows.find(([encodings]) => matches(encodings, config, strict));
  return row && { ...ruleOf(row[1], row[2]?.fixed), corrupts: row[2]?.htBug ?? false };
}

/** Which topdown metric this is, if it has the encoding of one. */
export function metricOf(config: bigint): number | undefined {
  const selector = selectorOf(config);
  const metric = (selector >> 8) - FIRST_METRIC_UMASK;
  return (selector & 0xff) === 0 && metric >= 0 && metric < 8 ? metric : undefined;
}

function usualRule(tables: IntelTables, config: bigint, all: number): Rule {
  const fixed = Object.entries(tables.fixed).find(([, encodings]) => matches(encodings, config));
  if (fixed && (config & FILTERS) === 0n) {
    // Event code 00 names the fixed counter itself: no general counter knows it.
    return ruleOf((config & 0xffn) === 0n ? 0 : all, 1 << Number(fixed[0]));
  }
  const metric = metricOf(config) ?? Infinity;
  if (metric < tables.metrics) return ruleOf(0, 1 << (METRIC_SHIFT + metric));
  return lookUp(tables.rows, config) ?? ruleOf(all);
}

function pebsRule(tables: IntelTables, config: bigint, all: number): Rule {
  return (
    lookUp(tables.pebsFilteredRows ?? [], config) ??
    lookUp(tables.pebsRows, config, true) ??
    (tables.pebsElse === 'usual' ? usualRule(tables, config, all) : ruleOf(0))
  );
}

function isPlain(config: bigint, selector: number): boolean {
  return selectorOf(config) === selector && (config & FILTERS) === 0n;
}

function preciseRule(tables: IntelTables, config: bigint, precise: number, all: number): Rule {
  const alias = isPlain(config, CYCLES) && tables.preciseCycles?.[precise === 3 ? 1 : 0];
  const rule = pebsRule(tables, alias ? alias | (config & ANY_THREAD) : config, all);
  if (precise < 3 || !tables.mostPrecise) return rule;
  if (isPlain(config, INSTRUCTIONS)) return tables.mostPrecise.instructions;
  return tables.mostPrecise.others?.(rule) ?? rule;
}

export function narrowed(rule: Rule, general: number): Rule {
  return { ...ruleOf(rule.constraint.general & general), corrupts: rule.corrupts };
}

/** The kernel's constraint lookup for Intel, over one CPU's tables. */
export function intelRule(tables: IntelTables): PmuModel['rule'] {
  return (encoding, precise, general) => {
    const all = gp(0, general - 1);
    const config = tables.hasTsx ? encoding.config : encoding.config & ~IN_TX;
    const rule = precise
      ? preciseRule(tables, config, precise, all)
      : usualRule(tables, config, all);
    const allowed = config & IN_TX_CHECKPOINTED ? narrowed(rule, gp(2)) : rule;
    return withRegister(allowed, tables.registers, encoding);
  };
}
