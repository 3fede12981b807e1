import { bitCount, type Constraint } from '../assign/constraint';
import { gp, type Pmu } from '../cpu/pmu';
import type { Claim } from './claim';

export type CounterSet = Pick<Constraint, 'general' | 'fixed'>;

/** Something of which a PMU has only so many, and which no assignment can get around. */
export type Limit = { pmu: Pmu; size: number } & (
  | { kind: 'counters'; counters: CounterSet }
  | { kind: 'register'; name: string }
  // Events that corrupt can keep a counter only from a pass with gpmax 2, so gp0 or gp1.
  | { kind: 'ht-bug' }
);

function reachOf({ constraint: { general, fixed, pair } }: Claim): CounterSet {
  return { general: pair ? general | (general << 1) : general, fixed };
}

/** How much of the limit a claim takes. Claims with the same register value take it together. */
export function costOf(limit: Limit, claim: Claim): number {
  if (claim.pmu !== limit.pmu) return 0;
  if (limit.kind === 'register') return Number(claim.pmu.registers[claim.register] === limit.name);
  if (limit.kind === 'ht-bug') return Number(claim.corrupts);
  const { general, fixed, pair } = claim.constraint;
  const { counters } = limit;
  if ((general & ~counters.general) !== 0 || (fixed & ~counters.fixed) !== 0) return 0;
  return pair && !fixed ? 2 : 1;
}

export function demandOn(limit: Limit, claims: readonly Claim[]): number {
  if (limit.kind !== 'register') return claims.reduce((sum, c) => sum + costOf(limit, c), 0);
  return new Set(claims.filter((claim) => costOf(limit, claim)).map(({ value }) => value)).size;
}

/** The masks of the claims and all their overlapping unions: the sets that can run short. */
function counterSets(claims: readonly Claim[]): CounterSet[] {
  const keyOf = ({ general, fixed }: CounterSet) => fixed * 0x10000 + general;
  const masks = new Map(claims.map(reachOf).map((set) => [keyOf(set), set]));
  const sets = new Map(masks);
  for (const set of sets.values()) {
    for (const { general, fixed } of masks.values()) {
      if ((set.general & general) === 0 && (set.fixed & fixed) === 0) continue;
      const union = { general: set.general | general, fixed: set.fixed | fixed };
      if (!sets.has(keyOf(union))) sets.set(keyOf(union), union);
    }
  }
  return [...sets.values()];
}

/** The limits that bear on these claims, smallest first. */
export function limitsOn(pmu: Pmu, all: readonly Claim[]): Limit[] {
  const claims = all.filter((claim) => claim.pmu === pmu);
  const limits: Limit[] = [
    ...counterSets(claims).map((counters): Limit => {
      const size = bitCount(counters.general) + bitCount(counters.fixed);
      return { kind: 'counters', pmu, counters, size };
    }),
    ...[...new Set(pmu.registers)].map((name): Limit => {
      const size = pmu.registers.filter((other) => other === name).length;
      return { kind: 'register', pmu, name, size };
    }),
    { kind: 'ht-bug', pmu, size: pmu.general >> 1 },
  ];
  return limits.filter((limit) => demandOn(limit, claims) > 0).sort((a, b) => a.size - b.size);
}

export function hasAllGeneral({ general }: CounterSet, pmu: Pmu): boolean {
  return general === gp(0, pmu.general - 1);
}
