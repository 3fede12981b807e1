import { STATE_KEYS, type StateKey } from './thread-state';
import type { Look } from './tracks';

const LOOKS: Record<StateKey, Omit<Look, 'colour'>> = {
  unknown: {
    label: 'Unknown',
    hint: 'The trace does not tell: before its first event, or after lost events.',
    height: 0.5,
    isQuiet: true,
    isHatched: true,
  },
  running: {
    label: 'Running',
    hint: 'On a CPU. It includes interrupts that came meanwhile.',
    height: 1,
  },
  runnable: {
    label: 'Runnable',
    hint: 'Woken, and waiting for a CPU: from sched_waking to its switch in.',
    height: 0.72,
  },
  preempted: {
    label: 'Preempted',
    hint: 'Taken off the CPU, or yielded it, while still runnable (R+ or R).',
    height: 0.52,
  },
  sleeping: {
    label: 'Sleeping',
    hint: 'Asleep until an event or a signal (S).',
    height: 0.12,
    isQuiet: true,
  },
  uninterruptible: {
    label: 'Uninterruptible',
    hint: 'Asleep, usually on I/O or a kernel lock, and deaf to signals (D).',
    height: 0.34,
  },
  idle: {
    label: 'Idle',
    hint: 'A kernel thread with no work, or parked (I or P).',
    height: 0.06,
    isQuiet: true,
  },
  stopped: { label: 'Stopped', hint: 'Stopped by a signal or a debugger (T or t).', height: 0.22 },
  dead: { label: 'Dead', hint: 'It has exited (X, Z or x).', height: 0 },
  misreported: {
    label: 'Asleep, shown as R',
    hint: 'A sleep that the sched_switch race of Linux 5.8 to 5.17 recorded as R.',
    height: 0.86,
  },
};

/** By `State`. */
export const STATE_LOOKS: Look[] = STATE_KEYS.map((key) => ({
  ...LOOKS[key],
  colour: `state-${key}`,
}));
