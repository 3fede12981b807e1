import type { TraceSink } from '../../trace/sink';

interface Stay {
  tid: number;
  time: number;
  id: number;
  events: number;
}

/** What `perf record --all-cgroups` adds: an id in each sample, and a record that names each id. */
export class Cgroups {
  readonly paths = new Map<number, string>();
  private readonly stays: Stay[] = [];
  private readonly latest = new Map<number, Stay>();

  sampled(tid: number, id: number, time: number): void {
    const stay = this.latest.get(tid);
    if (stay?.id === id) stay.events++;
    else if (tid > 0)
      this.latest.set(tid, this.stays[this.stays.push({ tid, time, id, events: 1 }) - 1]);
  }

  describeTo(sink: TraceSink): void {
    for (const { id, ...stay } of this.stays) {
      const path = this.paths.get(id);
      if (path !== undefined) sink.cgroupStays.push({ ...stay, path });
    }
  }
}
