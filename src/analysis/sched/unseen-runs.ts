import { CPU_UNKNOWN, isAsleep, isWaitingForCpu, State } from '../../base/thread-state';
import { SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import { countOf } from '../recorded-events';
import type { Schedule } from './schedule';
import { isWakeupOf, targetCpuOf } from './wake-events';

/** Whether the wakeup that began the slice aimed at a CPU that has no events. */
function awaitsSilentCpu({ trace, states }: Schedule, tid: number, slice: number): boolean {
  const row = states.row[slice];
  const cpu = isWakeupOf(trace, row, tid) ? targetCpuOf(trace, row) : -1;
  return cpu >= 0 && !(trace.cpuEventCounts[cpu] > 0);
}

/**
 * A wait or a run is only known to go on while its end would have been recorded. Where switches are
 * missing, as in a recording of one process, those with no end become unknown.
 */
export function forgetUnseenRuns(schedule: Schedule): void {
  const { trace, states, cpus, threads, brokenChains, coverage } = schedule;
  const isPartial =
    coverage.perTask || brokenChains > 0 || countOf(trace, SWITCH, SWITCH_RECORD) === 0;
  // perf stops following a task before its last switch, so only a switch in shows that a sleep ended.
  const missesSwitchesIn = coverage.perTask && countOf(trace, SWITCH_RECORD) === 0;
  for (const { index, tid, switchesOut } of threads.all) {
    const last = states.end[index] - 1;
    const state = states.value[last];
    if (isPartial && switchesOut === 0) {
      // It was not among the recorded tasks, so it may have run at any time.
      states.value.fill(State.Unknown, states.first[index], last + 1);
    } else if (isPartial && (state === State.Running || isWaitingForCpu(state))) {
      states.value[last] = State.Unknown;
    } else if (missesSwitchesIn && isAsleep(state)) {
      states.value[last] = State.Unknown;
    } else if (state === State.Runnable && awaitsSilentCpu(schedule, tid, last)) {
      states.value[last] = State.Unknown;
    }
  }
  for (let cpu = 0; isPartial && cpu < cpus.count; cpu++) {
    if (!cpus.isEmpty(cpu)) cpus.value[cpus.end[cpu] - 1] = CPU_UNKNOWN;
  }
}
