import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { UNKNOWN_TID, type TaskHint } from '../../trace/trace';
import { TASK_SLOTS, TASKS } from '../tracepoint/layout';
import type { Stage } from '../tracepoint/stage';

interface Sighting extends TaskHint {
  /** The task whose name a new one inherits. */
  parentTid?: number;
}

/**
 * Collects what records say about tasks. Their ids are those of the recorder's pid namespace, while
 * tracepoints use global ones, so nothing reaches the sink until it is known whether the two differ.
 */
export class Tasks {
  private readonly sightings: Sighting[] = [];
  private readonly globalTids = new Map<number, number>();
  private readonly pids = new Map<number, number>();
  /** The tid, pid and global tid last seen in each slot, so that most samples cost no lookup. */
  private readonly recent: Int32Array;
  /** Tasks whose two tids differ, less those whose tids agree. */
  private disagreement = 0;

  constructor(stage: Stage) {
    this.recent = stage.table(TASKS, 3 * TASK_SLOTS);
  }

  get isNamespaced(): boolean {
    return this.disagreement > 0;
  }

  /** `globalTid` is UNKNOWN_TID where the record has no tracepoint. */
  sampled(pid: number, tid: number, globalTid: number, time: number): void {
    const { recent } = this;
    const slot = 3 * ((globalTid < 0 ? tid : globalTid) & (TASK_SLOTS - 1));
    const isKnown = recent[slot] === tid && recent[slot + 1] === pid;
    if (isKnown && (globalTid < 0 || recent[slot + 2] === globalTid)) return;
    // A dying task has lost its ids.
    if (tid >= 0 && pid >= 0) this.sight(slot, pid, tid, globalTid, time);
  }

  private sight(slot: number, pid: number, tid: number, globalTid: number, time: number): void {
    const { recent } = this;
    recent[slot] = tid;
    recent[slot + 1] = pid;
    recent[slot + 2] = globalTid;
    // A task outside the namespace has tid 0 there.
    if (globalTid > 0) this.disagreement += tid === globalTid ? -1 : 1;
    if (tid === 0) return;
    if (globalTid > 0) this.globalTids.set(tid, globalTid);
    // Two busy tasks may share a slot, and miss every time.
    if (this.pids.get(tid) === pid) return;
    this.pids.set(tid, pid);
    this.sightings.push({ tid, pid, name: 0, time });
  }

  named(pid: number, tid: number, name: StringId, time: number): void {
    this.sightings.push({ tid, pid, name, time });
  }

  forked(pid: number, tid: number, parentTid: number, time: number): void {
    // perf makes up a fork, with no time, for each task that was there before it.
    this.sightings.push({ tid, pid, name: 0, time, parentTid: Number.isNaN(time) ? 0 : parentTid });
  }

  /** UNKNOWN_TID for a task in a namespace that no tracepoint has shown. */
  globalTid(tid: number): number {
    return this.isNamespaced ? (this.globalTids.get(tid) ?? UNKNOWN_TID) : tid;
  }

  describeTo(sink: TraceSink): void {
    const untimed = this.sightings.filter(({ time }) => Number.isNaN(time));
    const timed = this.sightings.filter(({ time }) => !Number.isNaN(time));
    timed.sort((a, b) => a.time - b.time);
    // What has no time describes the tasks as they were at the start, before any tid was reused.
    for (const sighting of untimed) sighting.time = timed[0]?.time ?? NaN;
    const names = new Map<number, StringId>();
    for (const sighting of untimed.concat(timed)) {
      const name = sighting.parentTid ? (names.get(sighting.parentTid) ?? 0) : sighting.name;
      if (name) names.set(sighting.tid, name);
      const tid = this.globalTid(sighting.tid);
      const pid = sighting.pid > 0 ? this.globalTid(sighting.pid) : UNKNOWN_TID;
      if (tid > 0) sink.describeTask(tid, pid, name, sighting.time);
    }
  }
}
