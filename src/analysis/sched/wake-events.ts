import { Role, WAKE } from '../../trace/known-events';
import type { Row, Trace } from '../../trace/trace';

export const isWake = (role: Role) =>
  role === Role.Waking || role === Role.Wakeup || role === Role.WakeupNew;

export function isWakeupOf({ types, events }: Trace, row: Row, tid: number): boolean {
  const { role } = types[events.type[row]];
  return isWake(role) && events.args[events.argStart[row] + WAKE.at.tid] === tid;
}

/** In sched_waking the CPU that the thread last ran on; in sched_wakeup its new queue. Negative if not given. */
export function targetCpuOf({ events }: Trace, row: Row): number {
  return events.args[events.argStart[row] + WAKE.at.targetCpu];
}
