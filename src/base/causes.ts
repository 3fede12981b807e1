import type { Look } from './tracks';

/** Every instant of a thread's life has exactly one of these. */
export enum Cause {
  Running = 0,
  Interrupts = 1,
  Throttled = 2,
  CpuWait = 3,
  Lock = 4,
  Disk = 5,
  Network = 6,
  Thread = 7,
  Timer = 8,
  Other = 9,
  Unknown = 10,
  /** No cause: it fills a lane after its thread's exit. */
  Dead = 11,
}

/** The names used in JSON, SQL, rules and links, by cause. */
export const CAUSE_KEYS = [
  'running',
  'interrupts',
  'throttled',
  'cpu-wait',
  'lock',
  'disk',
  'network',
  'thread',
  'timer',
  'other',
  'unknown',
] as const;
export type CauseKey = (typeof CAUSE_KEYS)[number];
export const CAUSES = CAUSE_KEYS.map((_, cause): Cause => cause);
export const keyOfCause = (cause: Cause): CauseKey => CAUSE_KEYS.at(cause) ?? 'unknown';
export const causeOfKey = (key: CauseKey): Cause => CAUSE_KEYS.indexOf(key);

/** The thread has work in hand. Under the other causes it may only be waiting for some. */
export const isBusy = (cause: Cause) => cause <= Cause.Disk;

const LOOKS: Record<CauseKey, Omit<Look, 'colour'>> = {
  running: { label: 'Running', hint: 'On a CPU, outside recorded interrupts.', height: 1 },
  interrupts: {
    label: 'Interrupts',
    hint: 'On a CPU, under a recorded hard or soft interrupt.',
    height: 0.9,
  },
  throttled: {
    label: 'Throttled',
    hint: "It could run, but its cgroup's quota or the real-time limit was spent.",
    height: 0.8,
  },
  'cpu-wait': { label: 'CPU wait', hint: 'Runnable or preempted.', height: 0.7 },
  lock: {
    label: 'Lock',
    hint: 'Asleep on a kernel lock, or on a futex that is a lock.',
    height: 0.58,
  },
  disk: { label: 'Disk', hint: 'Asleep for block I/O, or in a sync call.', height: 0.46 },
  network: {
    label: 'Network',
    hint: 'Asleep until a network soft interrupt woke it.',
    height: 0.34,
  },
  thread: {
    label: 'Thread',
    hint: 'Asleep until another thread woke it: a pipe, a condition, a join.',
    height: 0.23,
    isQuiet: true,
  },
  timer: {
    label: 'Timer',
    hint: 'Asleep until its own timer expired.',
    height: 0.12,
    isQuiet: true,
  },
  other: {
    label: 'Other',
    hint: 'Asleep for another reason, such as a kernel thread that has no work.',
    height: 0.06,
    isQuiet: true,
  },
  unknown: {
    label: 'Unknown',
    hint: 'Not recorded, or asleep with no evidence of why.',
    height: 0.5,
    isQuiet: true,
    isHatched: true,
  },
};

/** By `Cause`. */
export const CAUSE_LOOKS: Look[] = [
  ...CAUSE_KEYS.map((key) => ({ ...LOOKS[key], colour: `cause-${key}` })),
  { label: 'Dead', colour: 'state-dead', height: 0 },
];

/** For JSON: the causes that have any time. */
export const keyedCauses = (causesNs: ArrayLike<number>): Partial<Record<CauseKey, number>> =>
  Object.fromEntries(
    CAUSE_KEYS.flatMap((key, cause) => (causesNs[cause] > 0 ? [[key, causesNs[cause]]] : [])),
  );

export const busyNs = (causesNs: number[]) =>
  CAUSES.filter(isBusy).reduce<number>((ns, cause) => ns + causesNs[cause], 0);
