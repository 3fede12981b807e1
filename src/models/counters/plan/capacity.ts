import type { Machine } from '../cpu/machine';
import { type Claim, watchdogClaim } from '../predict/claim';
import { demandOn, type Limit, limitsOn } from '../predict/limits';

export interface Claiming {
  claims: Claim[];
}

/** What no algorithm could exceed, for a set of things to place. It bounds and guides the searches. */
export class Capacity {
  /** For each limit, what the watchdog leaves. */
  readonly room: number[];
  /** For each limit, how many times over everything together needs it. */
  private readonly loads: number[];
  private readonly limits: Limit[];
  private readonly demands = new Map<Claiming, number[]>();

  constructor({ pmus, watchdog }: Machine, things: readonly Claiming[]) {
    const claims = things.flatMap((thing) => thing.claims);
    const resident = watchdog ? pmus.map(watchdogClaim) : [];
    this.limits = pmus
      .flatMap((pmu) => limitsOn(pmu, [...resident, ...claims]))
      .filter((limit) => demandOn(limit, claims) > limit.size - demandOn(limit, resident));
    this.room = this.limits.map((limit) => limit.size - demandOn(limit, resident));
    this.loads = this.limits.map((limit, at) => demandOn(limit, claims) / this.room[at]);
  }

  /** How many PMUs it would take to hold everything at once. */
  get load(): number {
    return Math.max(1, ...this.loads);
  }

  demandOf(thing: Claiming): number[] {
    let demand = this.demands.get(thing);
    if (!demand) {
      demand = this.limits.map((limit) => demandOn(limit, thing.claims));
      this.demands.set(thing, demand);
    }
    return demand;
  }

  /** False only where these can never be on the PMU together. */
  mayFit(things: readonly Claiming[]): boolean {
    const demands = things.map((thing) => this.demandOf(thing));
    return this.limits.every((limit, at) => {
      let sum = 0;
      for (const demand of demands) sum += demand[at];
      if (sum <= this.room[at]) return true;
      if (limit.kind !== 'register') return false;
      return (
        demandOn(
          limit,
          things.flatMap(({ claims }) => claims),
        ) <= this.room[at]
      );
    });
  }

  /** Those that need most of what is scarcest come first. */
  hardestFirst<Thing extends Claiming>(things: readonly Thing[]): Thing[] {
    const pressure = (thing: Thing) =>
      this.demandOf(thing).reduce((sum, n, at) => sum + (n / this.room[at]) * this.loads[at], 0);
    return things
      .map((thing) => ({ thing, pressure: pressure(thing) }))
      .sort((a, b) => b.pressure - a.pressure)
      .map(({ thing }) => thing);
  }
}
