import { STATE_LOOKS } from '../../base/state-looks';
import { CPU_IDLE, CPU_UNKNOWN, CpuUse, State } from '../../base/thread-state';
import type { Look } from '../../base/tracks';
import type { Slice } from '../lanes';
import type { SpansTrack, StatesTrack } from '../track';
import { hasSwitches, type Schedule } from './schedule';
import type { Survey } from './thread-stats';
import { describeWaker, wakerOf } from './wakers';

/** Where the thread ran, or who woke it. */
export function stateNotes(schedule: Schedule, thread: number, slice: Slice): string[] {
  const { states, trace } = schedule;
  if (states.value[slice] === State.Running) {
    const cpu = trace.events.cpu[states.row[slice]];
    return cpu < trace.cpuCount ? [`On CPU ${cpu}`] : [];
  }
  const waker = wakerOf(schedule, thread, slice);
  return waker ? [`Woken by ${describeWaker(schedule, waker)}`] : [];
}

const USUAL_STATES = [
  State.Running,
  State.Runnable,
  State.Preempted,
  State.Uninterruptible,
  State.Sleeping,
];
const RARE_STATES = [State.Stopped, State.Misreported];

function statesLegend({ trace }: Schedule, { stats }: Survey): Look[] {
  const rare = RARE_STATES.filter((state) => stats.some(({ stateNs }) => stateNs[state] > 0));
  const known = hasSwitches(trace) ? [...USUAL_STATES, ...rare] : [];
  return [...known, State.Unknown].map((state) => STATE_LOOKS[state]);
}

export const statesTrack = (schedule: Schedule, whole: Survey): StatesTrack => ({
  kind: 'states',
  id: 'states',
  title: 'State',
  owner: 'thread',
  band: 'main',
  lanes: schedule.states,
  looks: STATE_LOOKS,
  isFallback: !hasSwitches(schedule.trace),
  legend: statesLegend(schedule, whole),
  lookOf: (state) => state,
  notes: (thread, slice) => stateNotes(schedule, thread, slice),
});

/** By `CpuUse`. */
const CPU_LOOKS: Look[] = [
  { ...STATE_LOOKS[State.Unknown], height: 1 },
  { label: 'Idle', colour: 'state-idle', height: 0 },
  { label: 'Running', colour: 'cpu-busy', height: 1 },
];

export const cpuUseOf = (value: number) =>
  value === CPU_UNKNOWN ? CpuUse.Unknown : value === CPU_IDLE ? CpuUse.Idle : CpuUse.Busy;

export const cpuUseTrack = ({ cpus, threads }: Schedule): SpansTrack => ({
  kind: 'spans',
  id: 'cpu-use',
  title: 'Thread on the CPU',
  owner: 'cpu',
  band: 'main',
  lanes: cpus,
  looks: CPU_LOOKS,
  lookOf: cpuUseOf,
  nameOf: (thread) => (thread >= 0 ? threads.nameOf(threads.all[thread]) || 'unnamed' : undefined),
  threadOf: (thread) => (thread >= 0 ? thread : undefined),
});
