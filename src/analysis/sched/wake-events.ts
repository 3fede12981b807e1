import { WAKING } from '../../trace/events/sched';
import type { Row, Trace } from '../../trace/trace';
import { kindAt } from '../recorded-events';

export const isWake = (trace: Trace, row: Row) => kindAt(trace, row).tags.includes('wake');

export const isWakeupOf = (trace: Trace, row: Row, tid: number) =>
  isWake(trace, row) && WAKING.tid.of(trace.events, row) === tid;

/** In sched_waking the CPU that the thread last ran on; in sched_wakeup its new queue. Negative if not given. */
export const targetCpuOf = ({ events }: Trace, row: Row) => WAKING.targetCpu.of(events, row);
