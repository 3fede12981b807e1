import { Role } from '../../trace/known-events';
import type { Trace } from '../../trace/trace';
import { countOf, rolesByType } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import { futexEnter, futexExit } from './futex-events';
import { KernelEvents } from './kernel-events';
import { OwnerWords } from './owner-words';
import { WaitTracker } from './wait-tracker';

/** Calls without their exits would all look like open waits. */
const futexCalls = (trace: Trace) =>
  countOf(trace, Role.FutexExit) > 0 ? countOf(trace, Role.FutexEnter) : 0;

export function mostWaits(trace: Trace): number {
  return (countOf(trace, Role.LockBegin) || countOf(trace, Role.BpfLockBegin)) + futexCalls(trace);
}

export function collectWaits(schedule: Schedule): WaitTracker {
  const { trace } = schedule;
  const { order, events } = trace;
  const roles = rolesByType(trace);
  const tracker = new WaitTracker(schedule, mostWaits(trace));
  const kernel = new KernelEvents(tracker, new OwnerWords(schedule));
  // Beside the tracepoints themselves, bpftrace's lines only add the owner.
  const bpfAlone = countOf(trace, Role.LockBegin) === 0 && countOf(trace, Role.BpfLockBegin) > 0;
  const wakeRole = countOf(trace, Role.Waking) > 0 ? Role.Waking : Role.Wakeup;
  const hasFutexes = futexCalls(trace) > 0;
  for (let index = 0; index < order.length; index++) {
    const row = order[index];
    const role = roles[events.type[row]];
    if (role === wakeRole) kernel.wake(row);
    else if (role < Role.LockBegin) continue;
    else if (role === Role.LockBegin) kernel.begin(row, role);
    else if (role === Role.LockEnd || (role === Role.BpfLockEnd && bpfAlone)) kernel.end(row);
    else if (role === Role.FutexEnter && hasFutexes) futexEnter(tracker, row);
    else if (role === Role.FutexExit) futexExit(tracker, row);
    else if (role === Role.OwnerWords || role === Role.OwnerWord) kernel.word(row, role);
    else if (role === Role.MmapLockStart || role === Role.MmapLockReturn)
      kernel.mmapLock(row, role);
    else if (role === Role.BpfLockBegin) {
      if (bpfAlone) kernel.begin(row, role);
      kernel.word(row, role);
    }
  }
  tracker.finish(order[order.length - 1]);
  return tracker;
}
