import { FIRST_FIXED } from '../../../base/counter-names';
import { bitCount, type Constraint } from '../assign/constraint';
import { assignEvents, NO_COUNTER } from '../assign/kernel';
import { NO_REGISTER, type Pmu } from '../cpu/pmu';
import type { Claim } from './claim';

const MAX_METRICS = 8;

/** The events that are on one PMU, in order of arrival: x86_schedule_events() and its callers. */
export class X86State {
  readonly claims: Claim[] = [];
  /** Whether the last group that went on did so by the fast path. */
  keptCounters = false;
  /** The event for which the last add found no extra register. */
  withoutRegister?: Claim;
  private readonly constraints: Constraint[] = [];
  /** The extra register that each claim holds. */
  private readonly held: number[] = [];
  private assignment: number[] = [];
  private attempt: number[] = [];

  constructor(
    private readonly pmu: Pmu,
    private readonly fake = false,
  ) {}

  /** Puts the whole group on, or changes nothing but the offcore register of its events. */
  add(group: readonly Claim[]): boolean {
    const before = this.claims.length;
    this.withoutRegister = undefined;
    for (const claim of group) {
      this.claims.push(claim);
      this.constraints.push(claim.constraint);
    }
    if (this.isShortEnough() && this.claimRegisters(before) && this.place()) return true;
    this.keepFirst(before);
    return false;
  }

  keepFirst(count: number): void {
    while (this.claims.length > count) {
      this.claims.pop();
      this.constraints.pop();
    }
  }

  enable(): void {
    for (let at = 0; at < this.claims.length; at++) this.claims[at].counter = this.assignment[at];
  }

  gpmax(claims: readonly Claim[] = this.claims): number {
    let pairs = 0;
    let halved = false;
    for (const { constraint, corrupts } of claims) {
      if (constraint.pair) pairs++;
      halved ||= corrupts && !this.fake;
    }
    return (halved ? this.pmu.general >> 1 : this.pmu.general) - pairs;
  }

  private isShortEnough(): boolean {
    let metrics = 0;
    for (const { metric } of this.claims) if (metric) metrics++;
    const { general, fixedMask } = this.pmu;
    return metrics <= MAX_METRICS && this.claims.length - metrics <= general + bitCount(fixedMask);
  }

  private claimRegisters(first: number): boolean {
    for (let at = first; at < this.claims.length; at++) {
      const claim = this.claims[at];
      let { register } = claim;
      if (register !== NO_REGISTER && this.holdsOther(register, at)) {
        if (claim.movable) register = this.twinOf(register);
        if (this.holdsOther(register, at)) {
          // The kernel goes on to look up the rest, which may move them to another register.
          this.withoutRegister ??= claim;
          register = NO_REGISTER;
        } else if (!this.fake) claim.register = register;
      }
      this.held[at] = register;
    }
    return !this.withoutRegister;
  }

  private twinOf(register: number): number {
    const { registers } = this.pmu;
    const first = registers.indexOf(registers[register]);
    return first === register ? registers.lastIndexOf(registers[register]) : first;
  }

  private holdsOther(register: number, at: number): boolean {
    const holder = this.held.indexOf(register);
    return holder >= 0 && holder < at && this.claims[holder].value !== this.claims[at].value;
  }

  private place(): boolean {
    const kept = this.keepRemembered();
    if (!kept && !assignEvents(this.constraints, this.gpmax(), this.attempt)) return false;
    const spare = this.assignment;
    this.assignment = this.attempt;
    this.attempt = spare;
    this.keptCounters = kept;
    return true;
  }

  /** The fast path, which never consults gpmax. A counter once allowed stays allowed. */
  private keepRemembered(): boolean {
    let general = 0;
    let fixed = 0;
    for (let at = 0; at < this.claims.length; at++) {
      const { counter, constraint } = this.claims[at];
      if (counter === NO_COUNTER) return false;
      if (counter >= FIRST_FIXED) {
        const bit = 1 << (counter - FIRST_FIXED);
        if (fixed & bit) return false;
        fixed |= bit;
      } else {
        const bits = (constraint.pair ? 3 : 1) << counter;
        if (general & bits) return false;
        general |= bits;
      }
      this.attempt[at] = counter;
    }
    return true;
  }
}
