import { CPU_UNKNOWN, isWaitingForCpu, State } from '../base/thread-state';
import { Role, WAKE } from '../trace/known-events';
import { countOf } from './recorded-events';
import type { Schedule } from './schedule';

/** Whether the wakeup that began the slice aimed at a CPU that was not recorded, as with `-C`. */
function awaitsUnrecordedCpu({ trace, states, cpus }: Schedule, slice: number): boolean {
  const { type, args, argStart } = trace.events;
  const row = states.row[slice];
  const { role } = trace.types[type[row]];
  if (role < Role.Waking || role > Role.WakeupNew) return false;
  const cpu = args[argStart[row] + WAKE.at.targetCpu];
  return cpu >= cpus.count || (cpu >= 0 && cpus.isEmpty(cpu));
}

/**
 * A wait or a run is only known to go on while its end would have been recorded. Where switches are
 * missing, as in a recording of one process, those with no end become unknown.
 */
export function forgetUnseenRuns(schedule: Schedule): void {
  const { trace, states, cpus, threads, brokenChains } = schedule;
  const isPartial =
    trace.facts.perTask || brokenChains > 0 || countOf(trace, Role.Switch, Role.SwitchRecord) === 0;
  for (const { index, switchesOut } of threads.all) {
    const last = states.end[index] - 1;
    const state = states.value[last];
    if (isPartial && switchesOut === 0) {
      // It was not among the recorded tasks, so it may have run at any time.
      states.value.fill(State.Unknown, states.first[index], last + 1);
    } else if (isPartial && (state === State.Running || isWaitingForCpu(state))) {
      states.value[last] = State.Unknown;
    } else if (state === State.Runnable && awaitsUnrecordedCpu(schedule, last)) {
      states.value[last] = State.Unknown;
    }
  }
  for (let cpu = 0; isPartial && cpu < cpus.count; cpu++) {
    if (!cpus.isEmpty(cpu)) cpus.value[cpus.end[cpu] - 1] = CPU_UNKNOWN;
  }
}
