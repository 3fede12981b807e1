import { inConfig, WHOLE_WORDS } from './encoding';
import { invalid, type Objection, type Pmu, type Request } from './pmu';

/** The terms that Intel and AMD share. */
export const X86_FIELDS = {
  ...WHOLE_WORDS,
  umask: inConfig([8, 8]),
  edge: inConfig([18, 1]),
  inv: inConfig([23, 1]),
  cmask: inConfig([24, 8]),
};

/** The umask and the low 8 bits of the event code. */
export function selectorOf(config: bigint): number {
  return Number(config & 0xffffn);
}

export function checkPrecision({ precise }: Request, pmu: Pmu): Objection | undefined {
  if (precise <= pmu.maxPrecise) return undefined;
  return { errno: 'EOPNOTSUPP', why: 'this CPU takes :p and :pp, but not :ppp' };
}

export const PRECISE_COUNTING = invalid(
  'the :p modifier is for sampling, and this event only counts',
);
