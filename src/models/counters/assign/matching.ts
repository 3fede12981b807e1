import { FIRST_FIXED } from '../../../base/counter-names';
import { NO_COUNTER } from './kernel';

/** Bipartite matching of claims to counters, by augmenting paths. */
export class Matching {
  /** Each claim's counter, or NO_COUNTER. */
  readonly counters: number[];
  size = 0;
  private readonly holders = new Map<number, number>();

  /**
   * The largest matching with at most `gpmax` general counters. A path never frees a counter, so
   * filling the fixed ones first leaves each later path to add exactly one general counter.
   */
  constructor(
    private readonly allowed: readonly (readonly number[])[],
    gpmax = Infinity,
  ) {
    this.counters = allowed.map(() => NO_COUNTER);
    this.grow(FIRST_FIXED, Infinity);
    this.grow(0, this.size + gpmax);
  }

  /** The smallest set found of claims that have fewer counters between them than they number. */
  shortage(): { claims: number[]; counters: number[] } | undefined {
    const shortages = this.counters.flatMap((held, claim) => {
      if (held !== NO_COUNTER) return [];
      const claims = new Set([claim]);
      const counters = new Set<number>();
      for (const reached of claims) {
        for (const counter of this.allowed[reached]) {
          const holder = this.holders.get(counter);
          if (holder === undefined) return [];
          counters.add(counter);
          claims.add(holder);
        }
      }
      // Claims confined to the same counters are part of the same shortage.
      const confined = [...this.allowed.keys()].filter((other) =>
        this.allowed[other].every((counter) => counters.has(counter)),
      );
      return { claims: confined, counters: [...counters].sort((a, b) => a - b) };
    });
    return shortages.sort((a, b) => a.counters.length - b.counters.length).at(0);
  }

  private grow(lowestCounter: number, limit: number): void {
    for (let claim = 0; claim < this.allowed.length && this.size < limit; claim++) {
      if (this.counters[claim] !== NO_COUNTER) continue;
      if (this.augment(claim, lowestCounter, new Set())) this.size++;
    }
  }

  private augment(claim: number, lowestCounter: number, seen: Set<number>): boolean {
    const options = this.allowed[claim].filter((counter) => counter >= lowestCounter);
    const counter =
      options.find((option) => !this.holders.has(option)) ??
      options.find((option) => {
        const holder = this.holders.get(option);
        if (holder === undefined || seen.has(option)) return false;
        return this.augment(holder, lowestCounter, seen.add(option));
      });
    if (counter === undefined) return false;
    this.holders.set(counter, claim);
    this.counters[claim] = counter;
    return true;
  }
}
