import { FIRST_FIXED } from '../../../base/counter-names';
import { lowestBit } from '../assign/constraint';
import type { Claim } from './claim';

/** Each event takes the first free counter that it may use, and never moves: armpmu_add(). */
export class FirstFreeState {
  readonly claims: Claim[] = [];
  /** For each claim: its counter, and the masks of all that are taken once it is on. */
  private readonly steps: { counter: number; general: number; fixed: number }[] = [];

  add(group: readonly Claim[]): boolean {
    const before = this.claims.length;
    if (group.every((claim) => this.place(claim))) return true;
    this.keepFirst(before);
    return false;
  }

  keepFirst(count: number): void {
    this.claims.length = this.steps.length = count;
  }

  enable(): void {
    for (const [at, claim] of this.claims.entries()) claim.counter = this.steps[at].counter;
  }

  private place(claim: Claim): boolean {
    const { general = 0, fixed = 0 } = this.steps.at(-1) ?? {};
    const { constraint } = claim;
    const freeFixed = constraint.fixed & ~fixed;
    const freeGeneral =
      constraint.general & ~(constraint.pair ? general | (general >> 1) : general);
    if (freeFixed === 0 && freeGeneral === 0) return false;
    const bit = lowestBit(freeFixed || freeGeneral);
    this.claims.push(claim);
    this.steps.push(
      freeFixed
        ? { counter: FIRST_FIXED + bit, general, fixed: fixed | (1 << bit) }
        : { counter: bit, general: general | ((constraint.pair ? 3 : 1) << bit), fixed },
    );
    return true;
  }
}
