import type { Pmu } from '../cpu/pmu';
import type { Claim } from './claim';
import { FirstFreeState } from './first-free-state';
import { X86State } from './x86-state';

/** The events that are on one PMU, in order of arrival. */
export interface PmuState {
  readonly claims: Claim[];
  /** Puts the whole group on, or leaves the others as they were. */
  add(group: readonly Claim[]): boolean;
  keepFirst(count: number): void;
  /** The end of a pass: each event remembers where it runs. */
  enable(): void;
}

/** A `fake` PMU is the empty one on which a group is validated. */
export function emptyPmu(pmu: Pmu, fake = false): PmuState {
  return pmu.driver.placement === 'search' ? new X86State(pmu, fake) : new FirstFreeState();
}
