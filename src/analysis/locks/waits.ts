import type { Row, Trace } from '../../trace/trace';
import type { ThreadIndex } from '../sched/threads';
import { NO_CLAIM } from './claim';
import type { LockIndex } from './lock-table';

/** A position in the columns of `Waits`. */
export type Wait = number;
export const NO_WAIT = -1;

/** In place of a thread: an interrupt on an idle CPU, or an event that names no task. */
export const NO_THREAD = -1;

export const Outcome = {
  /** Still waiting when the trace ends. */
  Open: 0,
  Ended: 1,
  /** Gave up: a signal or a timeout. */
  Failed: 2,
  /** Its end, or its true begin, is not in the trace. It is known to last until `endRow`. */
  Lost: 3,
} as const;

/** Parallel arrays with an entry for each wait, in the order in which they began. */
export class Waits {
  count = 0;
  readonly lock: Int32Array;
  readonly thread: Int32Array;
  readonly flags: Int32Array;
  readonly beginRow: Uint32Array;
  readonly endRow: Uint32Array;
  readonly outcome: Uint8Array;
  /** The event that holds the lock's owner word as the wait began, or -1. */
  readonly wordRow: Int32Array;
  /** A `Claim`: who held the lock as the wait began. */
  readonly owner: Int32Array;
  /** 1 for a mutex's wait that began again, as it does before it sleeps. */
  readonly stoppedSpinning: Uint8Array;
  /** Those whose thread lives on, and is not seen to leave them. A loss may hide that it did. */
  readonly neverLeft = new Set<Wait>();
  private readonly time: Float64Array;

  constructor(trace: Trace, capacity: number) {
    this.time = trace.events.time;
    this.lock = new Int32Array(capacity);
    this.thread = new Int32Array(capacity);
    this.flags = new Int32Array(capacity);
    this.beginRow = new Uint32Array(capacity);
    this.endRow = new Uint32Array(capacity);
    this.outcome = new Uint8Array(capacity);
    this.wordRow = new Int32Array(capacity);
    this.stoppedSpinning = new Uint8Array(capacity);
    this.owner = new Int32Array(capacity);
  }

  add(lock: LockIndex, thread: ThreadIndex, flags: number, row: Row): Wait {
    const wait = this.count++;
    this.lock[wait] = lock;
    this.thread[wait] = thread;
    this.flags[wait] = flags;
    this.beginRow[wait] = row;
    this.wordRow[wait] = -1;
    this.owner[wait] = NO_CLAIM;
    return wait;
  }

  beginNs(wait: Wait): number {
    return this.time[this.beginRow[wait]];
  }

  /** For an unfinished wait, the last time at which it is known to go on. */
  endNs(wait: Wait): number {
    return this.time[this.endRow[wait]];
  }

  lengthNs(wait: Wait): number {
    return this.endNs(wait) - this.beginNs(wait);
  }

  /** Only these count in perf's columns. */
  isFinished(wait: Wait): boolean {
    return this.outcome[wait] === Outcome.Ended || this.outcome[wait] === Outcome.Failed;
  }
}
