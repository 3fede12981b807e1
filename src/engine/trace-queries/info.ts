import type { Analysis } from '../../analysis/analyse';
import { countOf, countsByName } from '../../analysis/recorded-events';
import { Role } from '../../trace/known-events';
import { eventCount } from '../summary';

export type TraceInfo = ReturnType<typeof traceInfo>;
export type ThreadInfo = TraceInfo['threads'][number];

/** What the page keeps about a trace. It grows with the threads, never with the events. */
export function traceInfo({
  schedule,
  stats,
  findings,
  notices,
  interrupts,
  markers,
  locks,
}: Analysis) {
  const { trace, threads, cpus } = schedule;
  // A process's main thread may have no event, and then only the file's task list names it.
  const processNames = new Map([
    ...trace.taskHints
      .filter(({ name }) => name)
      .map(({ tid, name }) => [tid, trace.strings.get(name)] as const),
    ...threads.all
      .filter(({ name }) => name)
      .map((thread) => [thread.tid, threads.nameOf(thread)] as const),
  ]);
  const pids = new Set(threads.all.map(({ pid }) => pid));
  return {
    format: trace.format,
    processNames: new Map([...processNames].filter(([pid]) => pids.has(pid))),
    kernel: trace.facts.kernel,
    baseNs: trace.baseNs,
    durationNs: trace.durationNs,
    eventCount: eventCount(trace),
    eventNames: countsByName(trace),
    /** Those that have events. */
    cpus: Array.from({ length: cpus.count }, (_, cpu) => cpu).filter((cpu) => !cpus.isEmpty(cpu)),
    threads: threads.all.map((thread) => ({
      index: thread.index,
      tid: thread.tid,
      pid: thread.pid > 0 ? thread.pid : undefined,
      name: threads.nameOf(thread) || 'unnamed',
      bornNs: thread.bornNs,
      hasMarkers: [markers?.spans, markers?.marks].some(
        (lanes) => lanes !== undefined && !lanes.isEmpty(thread.index),
      ),
    })),
    stats,
    gaps: schedule.coverage.gaps.map(({ cpu, fromNs, toNs, cause }) => ({
      cpu,
      fromNs,
      toNs,
      cause,
    })),
    findings,
    notices,
    hasSwitches: countOf(trace, Role.Switch, Role.SwitchRecord) > 0,
    hasInterrupts: interrupts !== undefined,
    hasLockWaits: locks.lanes !== undefined,
  };
}
