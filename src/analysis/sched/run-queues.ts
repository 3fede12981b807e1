import type { Slice } from '../lanes';
import { queuesOf } from './cpu-usage';
import type { Schedule } from './schedule';

/** How many of some waits for a CPU were on each CPU's run queue, over time. */
export class RunQueues {
  private readonly edges: { arrivals: number[]; departures: number[] }[];

  constructor(private readonly schedule: Schedule) {
    this.edges = Array.from({ length: schedule.trace.cpuCount }, () => ({
      arrivals: [],
      departures: [],
    }));
  }

  /** Adds the part of a wait that lies in the time. */
  add(thread: number, slice: Slice, fromNs: number, toNs: number): void {
    for (const queued of queuesOf(this.schedule, thread, slice)) {
      if (queued.toNs <= fromNs || queued.fromNs >= toNs) continue;
      this.edges[queued.cpu].arrivals.push(Math.max(queued.fromNs, fromNs));
      this.edges[queued.cpu].departures.push(Math.min(queued.toNs, toNs));
    }
  }

  /** Each change of a CPU's depth, in time order. */
  visit(cpu: number, take: (ns: number, depth: number) => void): void {
    const arrivals = Float64Array.from(this.edges[cpu].arrivals).sort();
    const departures = Float64Array.from(this.edges[cpu].departures).sort();
    for (let [arrived, departed] = [0, 0]; departed < departures.length;) {
      const ns = Math.min(
        arrived < arrivals.length ? arrivals[arrived] : Infinity,
        departures[departed],
      );
      while (arrived < arrivals.length && arrivals[arrived] === ns) arrived++;
      while (departed < departures.length && departures[departed] === ns) departed++;
      take(ns, arrived - departed);
    }
  }
}
