/** Every instant of a thread's life has exactly one of these. */
export enum State {
  Unknown = 0,
  Running = 1,
  /** Woken, and waiting for a CPU. */
  Runnable = 2,
  /** Switched out while still runnable: R or R+. */
  Preempted = 3,
  Sleeping = 4,
  Uninterruptible = 5,
  /** A kernel thread with nothing to do: I or P. */
  Idle = 6,
  Stopped = 7,
  Dead = 8,
  /** Asleep, but recorded as R by the sched_switch race of Linux 5.8 to 5.17. */
  Misreported = 9,
}

/** The names used in JSON and CSV, by state. */
export const STATE_KEYS = [
  'unknown',
  'running',
  'runnable',
  'preempted',
  'sleeping',
  'uninterruptible',
  'idle',
  'stopped',
  'dead',
  'misreported',
] as const;
export type StateKey = (typeof STATE_KEYS)[number];
export const STATE_COUNT = STATE_KEYS.length;

export const isWaitingForCpu = (state: number) =>
  state === State.Runnable || state === State.Preempted;

/** Off the run queue until something wakes it. */
export const isAsleep = (state: number) =>
  (state >= State.Sleeping && state <= State.Stopped) || state === State.Misreported;

/** What a CPU's track holds in place of a thread's index. */
export const CPU_IDLE = -1;
export const CPU_UNKNOWN = -2;

/** The categories that a pixel of a CPU's track mixes. */
export const CpuUse = { Unknown: 0, Idle: 1, Busy: 2 } as const;
