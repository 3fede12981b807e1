import type { LockReport } from '../base/lock-report';
import type { S390Sampling } from '../base/s390-sampling';
import type { Coverage } from './coverage';
import type { EventType } from './event-type';
import type { OffsetColumn } from './offset-column';
import type { Address, Stacks } from './stacks';
import type { StringId, StringTable } from './string-table';

/** An event's index in the columns. Rows are in file order; `Trace.order` has them by time. */
export type Row = number;

export const UNKNOWN_TID = -1;
export const UNKNOWN_CPU = 0xffff;

/** Parallel arrays with one entry for each event. They may be longer than `count`. */
export interface EventColumns {
  count: number;
  /** Nanoseconds since `Trace.baseNs`. */
  time: Float64Array;
  cpu: Uint16Array;
  type: Uint16Array;
  /** The task that was on the CPU. */
  tid: Int32Array;
  context: Uint8Array;
  /** Where the event lies in its source. Only its reader can interpret this. */
  offsets: OffsetColumn;
  /** Where the event's slots (event-kind.ts) start in `args`. Events with equal slots may share them. */
  argStart: Uint32Array;
  args: Int32Array;
}

/** Something that was skipped or guessed, and how to record it better. */
export interface Notice {
  kind: string;
  message: string;
  /** A command, ready to copy. */
  command?: string;
}

/** What the file says about a task outside its events' own fields. */
export interface TaskHint {
  tid: number;
  /** UNKNOWN_TID if not given. */
  pid: number;
  /** 0 if not given. */
  name: StringId;
  /** NaN for a table that holds for the whole file. */
  time: number;
}

/** A thread was in a cgroup from a time on, for so many events. */
export interface CgroupStay {
  tid: number;
  time: number;
  path: string;
  events: number;
}

/** The meaning of `prev_state`, from the `print fmt` of sched_switch. */
export interface StateFormat {
  letters: [bit: number, letter: string][];
  /** The bit that prints as "+", or 0 if there is none. */
  preempted: number;
}

/** What the file says about the recording. Readers set what they know. */
export interface TraceFacts {
  /** As `uname -r` prints it. */
  kernel?: string;
  host?: string;
  /** As `uname -m` prints it. */
  arch?: string;
  isAndroid?: boolean;
  cpuCount?: number;
  /** The tracepoints that were on, where the file lists them. One that never fired is among them too. */
  enabledEvents?: string[];
  /** Where several recordings were given: the one that was opened, then the others. */
  recordingFiles?: string[];
  /** Set for LTTng, whose priorities are 100 lower and whose states depend on its version. */
  lttng?: { version?: [major: number, minor: number, patch: number] };
  stateFormat?: StateFormat;
  /** The states were printed by libtraceevent's plugin, which loses "+" and may swap letters. */
  pluginStates?: boolean;
  /** A wakeup tracer made the trace: it keeps one wakeup and the switch that ends its wait. */
  wakeupTracer?: boolean;
  /** All other events were left out when it was loaded. */
  schedulerOnly?: boolean;
  /** Where a kernel symbol lay during the recording. It shows a kallsyms from another boot. */
  kernelAnchor?: { symbol: string; address: Address };
  /** The file is a saved `perf lock contention`, and has this in place of events. */
  lockReport?: LockReport;
  /** Set for every perf.data of s390. */
  s390Sampling?: S390Sampling;
}

export interface Trace {
  format: string;
  /** The first event's time on the trace's own clock. */
  baseNs: bigint;
  durationNs: number;
  events: EventColumns;
  /** Rows by time; ties keep file order. */
  order: Uint32Array;
  types: readonly EventType[];
  /** How many events each type has, by its id. */
  typeCounts: Uint32Array;
  /** One more than the highest CPU number. */
  cpuCount: number;
  /** How many events each of those CPUs has. */
  cpuEventCounts: Uint32Array;
  strings: StringTable;
  lost: number;
  coverage: Coverage;
  taskHints: readonly TaskHint[];
  cgroupStays: readonly CgroupStay[];
  facts: TraceFacts;
  notices: readonly Notice[];
  stacks: Stacks;
}
