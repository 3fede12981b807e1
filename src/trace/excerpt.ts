/** What an excerpt carries beside its events: results that rest on evidence from outside its range. */
import type { Cause } from '../base/causes';
import type { TimeRange } from '../base/tracks';
import type { StoredView } from '../scenario/trace';

/** Lane n has the slices from `bounds[n]` up to `bounds[n + 1]`. They keep their true times. */
export interface CarriedLanes {
  bounds: Uint32Array;
  row: Uint32Array;
  value: Int32Array;
  start: Float64Array;
}

export interface CarriedThread {
  tid: number;
  pid: number;
  bornNs: number;
  name: string;
  earlierNames: string[];
  /** These count within the range. */
  exits: [letters: string, count: number][];
  migrations: number;
  completeRunsNs: number;
}

export interface CarriedCauses {
  evidence: string[];
  reasons: {
    cause: Cause;
    within?: string;
    blockedIn?: string;
    device?: string;
    lock?: string;
    thread?: number;
    isInferred?: boolean;
    interrupt?: string;
    note?: string;
  }[];
  /** A lane for each slice of the states, holding an index into `reasons`. */
  parts: Omit<CarriedLanes, 'row'>;
  throttles: (TimeRange & {
    thread: number;
    slice: number;
    cpu: number;
    limit: string;
    isProbed: boolean;
  })[];
}

export interface CarriedLocks {
  locks: {
    high: number;
    low: number;
    kind: string;
    pid: number;
    isMmapLock: boolean;
    symbol?: string;
  }[];
  holders: CarriedLanes;
  waits: Record<
    | 'lock'
    | 'thread'
    | 'flags'
    | 'beginRow'
    | 'endRow'
    | 'wordRow'
    | 'outcome'
    | 'owner'
    | 'writerAhead'
    | 'neverLeft',
    Int32Array
  >;
}

/**
 * The columns of an excerpt's trace go on past `events.count` with context: events from outside the
 * range, which its results point to. `Trace.order` and `Trace.typeCounts` leave those out.
 */
export interface Excerpt {
  /** The recording that it was cut from. */
  origin: { name?: string; format: string; fromNs: number; durationNs: number };
  note: string;
  hasNamesReplaced: boolean;
  view: StoredView;
  /** `Trace.order`, with the outer ends of what crosses an edge and each counter's value before the range. */
  pairedOrder: Uint32Array;
  /** With the context, and at least 1: every type was recorded, if not within the range. */
  typeCounts: Uint32Array;
  /** The 32-bit processes of a 64-bit kernel. */
  narrowPids: number[];
  threads: CarriedThread[];
  states: CarriedLanes;
  cpus: CarriedLanes;
  interrupts: CarriedLanes | undefined;
  earlyWakers: Map<number, number>;
  causes: CarriedCauses | undefined;
  locks: CarriedLocks;
}
