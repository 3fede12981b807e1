import { causes } from './causes/feature';
import { counters } from './counters/feature';
import { disks } from './disks/feature';
import type { Feature } from './feature';
import { interrupts } from './interrupts/feature';
import { locks } from './locks/feature';
import { samples } from './samples/feature';
import { sched } from './sched/feature';
import { spans } from './spans/feature';
import { syscalls } from './syscalls/feature';

/** Tracks, tables and notices are shown in this order. */
export const FEATURES: readonly Feature<unknown>[] = [
  sched,
  causes,
  samples,
  syscalls,
  disks,
  interrupts,
  locks,
  spans,
  counters,
];
