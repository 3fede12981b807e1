import { sum } from 'd3';
import type { Machine } from '../cpu/machine';
import { type Claim, watchdogClaim } from '../predict/claim';
import { costOf, demandOn, type Limit, limitsOn } from '../predict/limits';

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
  /** For each limit, whether some of the claims can take it together. */
  private readonly hasSharers: boolean[];
  /** Shared between calls, since packing makes tens of thousands of them. */
  private readonly sums: Int32Array;

  constructor({ pmus, watchdog }: Machine, things: readonly Claiming[]) {
    const claims = things.flatMap((thing) => thing.claims);
    const resident = watchdog ? pmus.map(watchdogClaim) : [];
    this.limits = pmus
      .flatMap((pmu) => limitsOn(pmu, [...resident, ...claims]))
      .filter((limit) => demandOn(limit, claims) > limit.size - demandOn(limit, resident));
    this.room = this.limits.map((limit) => limit.size - demandOn(limit, resident));
    this.loads = this.limits.map((limit, at) => demandOn(limit, claims) / this.room[at]);
    this.hasSharers = this.limits.map(
      (limit) => demandOn(limit, claims) < sum(claims, (claim) => costOf(limit, claim)),
    );
    this.sums = new Int32Array(this.limits.length);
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
    const { room, sums } = this;
    for (let at = 0; at < sums.length; at++) sums[at] = 0;
    for (let thing = 0; thing < things.length; thing++) {
      const demand = this.demandOf(things[thing]);
      for (let at = 0; at < sums.length; at++) {
        sums[at] += demand[at];
        if (sums[at] > room[at] && !this.fitsBySharing(at, things)) return false;
      }
    }
    return true;
  }

  /** Claims with the same value for an extra register take it together. */
  private fitsBySharing(at: number, things: readonly Claiming[]): boolean {
    if (!this.hasSharers[at]) return false;
    const claims = things.flatMap((thing) => thing.claims);
    return demandOn(this.limits[at], claims) <= this.room[at];
  }

  /** Those that need most of what is scarcest come first. */
  hardestFirst<Thing extends Claiming>(things: readonly Thing[]): Thing[] {
    const pressure = (thing: Thing) =>
      sum(this.demandOf(thing), (n, at) => (n / this.room[at]) * this.loads[at]);
    return things
      .map((thing) => ({ thing, pressure: pressure(thing) }))
      .sort((a, b) => b.pressure - a.pressure)
      .map(({ thing }) => thing);
  }
}
