import { counters } from './counters/feature';
import type { Feature } from './feature';
import { interrupts } from './interrupts/feature';
import { locks } from './locks/feature';
import { samples } from './samples/feature';
import { sched } from './sched/feature';
import { spans } from './spans/feature';

/** Tracks, tables and notices are shown in this order. */
export const FEATURES: readonly Feature<unknown>[] = [
  sched,
  samples,
  interrupts,
  locks,
  spans,
  counters,
];
