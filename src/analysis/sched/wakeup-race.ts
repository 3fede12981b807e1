import { WAKING } from '../../trace/events/sched';
import { isBefore, parseKernelVersion } from '../../trace/prev-state';
import type { Row, Trace } from '../../trace/trace';
import { countOf } from '../recorded-events';

/** True cases reach 1.4 ms on a stalled virtual CPU. A waking much later ends a freeze or an rt lock. */
export const LATEST_WAKING_NS = 5e6;
const FIXED_RHEL_9_BUILD = 162;

/** Whether sched_switch reads the state a second time, as from Linux 5.8 to 5.17. */
export function kernelHasRace(release: string | undefined): boolean | undefined {
  const version = parseKernelVersion(release);
  if (!version) return undefined;
  const [, rhelBuild] = /^5\.14\.0-(\d+)\..*el9/.exec(release ?? '') ?? [];
  if (Number(rhelBuild) >= FIXED_RHEL_9_BUILD) return false;
  return !isBefore(version, 5, 8) && isBefore(version, 5, 18);
}

/**
 * Makes the test for a thread that left a CPU as a plain R at `switchRow` and now gets a
 * sched_wakeup, which a runnable thread never does. `wakingRow` is its latest sched_waking, or -1.
 */
export function raceSignature(trace: Trace): (switchRow: Row, wakingRow: Row) => boolean {
  const { kernel, pluginStates, stateFormat } = trace.facts;
  const isAffected = kernelHasRace(kernel);
  const isOlderThan414 = stateFormat !== undefined && stateFormat.preempted !== 256;
  // The plugin prints R+ as R, and a wakeup after R+ is ordinary.
  if (isAffected === false || isOlderThan414 || pluginStates) return () => false;
  if (countOf(trace, WAKING) === 0) return () => isAffected === true;
  const { cpu, time } = trace.events;
  return (switchRow, wakingRow) =>
    wakingRow >= 0 &&
    cpu[wakingRow] !== cpu[switchRow] &&
    time[wakingRow] - time[switchRow] <= LATEST_WAKING_NS;
}
