import { FIRST_FIXED, FIRST_METRIC } from '../../../base/counter-names';
import type { AssignEvent } from '../../../scenario/assign';

/** The kernel's 64-bit mask of allowed counters, as two halves, and its flags. */
export interface Constraint {
  /** Bit N is gpN. */
  general: number;
  /** Bit N is fixedN, and bit METRIC_SHIFT+N is topdown metric N. */
  fixed: number;
  /** Never together with `pair` or a fixed counter. */
  overlap: boolean;
  /** On general counter i, the event also occupies i+1. */
  pair: boolean;
}

export const METRIC_SHIFT = FIRST_METRIC - FIRST_FIXED;

export function bitCount(mask: number): number {
  let count = 0;
  for (let rest = mask; rest !== 0; rest &= rest - 1) count++;
  return count;
}

export function lowestBit(mask: number): number {
  return 31 - Math.clz32(mask & -mask);
}

export function bitsOf(mask: number): number[] {
  const bits = [];
  for (let rest = mask; rest !== 0; rest &= rest - 1) bits.push(lowestBit(rest));
  return bits;
}

export function maskOf(bits: readonly number[] = []): number {
  return bits.reduce((mask, bit) => mask | (1 << bit), 0);
}

export function weightOf({ general, fixed }: Constraint): number {
  return bitCount(general) + bitCount(fixed);
}

/** The kernel's numbers of the counters in a pair of masks, rising. */
export function countersOf({ general, fixed }: Pick<Constraint, 'general' | 'fixed'>): number[] {
  return [...bitsOf(general), ...bitsOf(fixed).map((bit) => FIRST_FIXED + bit)];
}

export function constraintOf(event: AssignEvent): Constraint {
  return {
    general: maskOf(event.general),
    fixed: maskOf(event.fixed) | (maskOf(event.metrics) << METRIC_SHIFT),
    overlap: event.overlap ?? false,
    pair: event.pair ?? false,
  };
}

/** The event of an `assign` scenario that has this constraint. */
export function eventOf(name: string, constraint: Constraint): AssignEvent {
  const fixed = bitsOf(constraint.fixed & ((1 << METRIC_SHIFT) - 1));
  const metrics = bitsOf(constraint.fixed >>> METRIC_SHIFT);
  return {
    name,
    general: bitsOf(constraint.general),
    ...(fixed.length > 0 && { fixed }),
    ...(metrics.length > 0 && { metrics }),
    ...(constraint.overlap && { overlap: true }),
    ...(constraint.pair && { pair: true }),
  };
}
