/** The ways in which stacks can be weighed: by samples, by time off the CPU, by both, or by lock waits. */
import { Cause } from '../../base/causes';
import { isAsleep, State } from '../../base/thread-state';
import { SWITCH } from '../../trace/events/sched';
import { periodOf } from '../../trace/stacks';
import type { Row } from '../../trace/trace';
import { causes } from '../causes/feature';
import type { Reason } from '../causes/reason';
import type { Groundwork } from '../feature';
import { locks } from '../locks/feature';
import { kindAt } from '../recorded-events';
import { sched } from '../sched/feature';
import type { Schedule } from '../sched/schedule';
import { wakerOf, type Waker } from '../sched/wakers';
import { measuresCpuTime, type SampledEvent } from './sampled-events';

export const [NO_THREAD, IDLE_TASK, NO_STACK] = [-1, -2, -1];

/** A stack that held for a time. One that is sampled has no length, and one with no time has NaN. */
export interface Moment {
  /** An index, NO_THREAD or IDLE_TASK. */
  thread: number;
  /** The event that has its stack, or NO_STACK. */
  row: Row;
  fromNs: number;
  toNs: number;
  weight: number;
  /** Undefined where it is not known, or not worked out. */
  reason?: Reason;
  waker?: () => Waker | undefined;
}

export interface Weighing {
  /** Links store it. */
  id: string;
  title: string;
  /** The event that it counts, if it is one. */
  event?: string;
  /** What one of weight is: `ns`, `samples`, or an event's name. */
  unit: string;
  isOnCpu: boolean;
  /** Its samples come in proportion to the time on the CPU. */
  measuresTime?: boolean;
  /** Its moments have times, and so follow a range. */
  isTimed: boolean;
  /** The stacks name their own thread. */
  hasOwnRoot?: boolean;
  /** Its stacks end in what the thread waited for. */
  notesWaits?: boolean;
  hasWakers?: boolean;
  visit: (take: (moment: Moment) => void) => void;
}

const RUNNING: Reason = { cause: Cause.Running };

function ofEvent({ trace, threads }: Schedule, { name, isOwn, sampling }: SampledEvent): Weighing {
  const { type, tid, time } = trace.events;
  const { unit = 'events', isUntimed = false, isOffCpu = false, hasOwnRoot } = sampling ?? {};
  return {
    id: `event:${name}`,
    title: name,
    event: name,
    unit: unit === 'events' ? name : unit,
    isOnCpu: !isOffCpu,
    isTimed: !isUntimed,
    hasOwnRoot,
    visit(take) {
      for (const row of trace.order) {
        if (isOwn[type[row]] === 0) continue;
        const thread =
          tid[row] === 0 ? IDLE_TASK : (threads.at(tid[row], time[row])?.index ?? NO_THREAD);
        const ns = isUntimed ? NaN : time[row];
        take({
          thread,
          row,
          fromNs: ns,
          toNs: ns,
          weight: periodOf(trace.stacks, row),
          reason: isOffCpu ? undefined : RUNNING,
        });
      }
    },
  };
}

/** From each switch out until the thread runs again, for as long as its state is known. */
function visitOffCpu(groundwork: Groundwork, take: (moment: Moment) => void): void {
  const { schedule } = groundwork;
  const allCauses = groundwork.resultOf(causes)!;
  const { states, trace, threads } = schedule;
  for (const { index: thread, tid } of threads.all) {
    let row = NO_STACK;
    for (let slice = states.first[thread]; slice < states.end[thread]; slice++) {
      const state = states.value[slice] as State;
      const cause = states.row[slice];
      if (state === State.Running || state === State.Unknown || state === State.Dead) {
        row = NO_STACK;
        continue;
      }
      if (kindAt(trace, cause) === SWITCH && trace.events.tid[cause] === tid) row = cause;
      const [fromNs, toNs] = [states.startNs(slice), states.endNs(thread, slice)];
      const waker = isAsleep(state) ? () => wakerOf(schedule, thread, slice) : undefined;
      allCauses.visit({ thread, fromNs, toNs }, (reason, from, to) =>
        take({ thread, row, fromNs: from, toNs: to, weight: to - from, reason, waker }),
      );
    }
  }
}

/** Samples only share a thread's running time out. How long it ran is known from its switches. */
function visitRunningTime(
  groundwork: Groundwork,
  samples: Weighing,
  take: (moment: Moment) => void,
): void {
  const { stats } = groundwork.resultOf(sched).whole;
  const { states } = groundwork.schedule;
  const sampled = new Float64Array(stats.length);
  samples.visit(({ thread, weight }) => {
    if (thread >= 0) sampled[thread] += weight;
  });
  samples.visit((moment) => {
    const { thread, weight } = moment;
    if (thread >= 0 && weight > 0)
      take({
        ...moment,
        weight: (weight * stats[thread].stateNs[State.Running]) / sampled[thread],
      });
  });
  for (let thread = 0; thread < stats.length; thread++) {
    for (
      let slice = states.first[thread];
      sampled[thread] === 0 && slice < states.end[thread];
      slice++
    ) {
      if (states.value[slice] !== State.Running) continue;
      const [fromNs, toNs] = [states.startNs(slice), states.endNs(thread, slice)];
      take({ thread, row: NO_STACK, fromNs, toNs, weight: toNs - fromNs, reason: RUNNING });
    }
  }
}

function ofLockWaits(groundwork: Groundwork, events: SampledEvent[]): Weighing | undefined {
  const { types } = groundwork.schedule.trace;
  const beginsWaits = ({ isOwn }: SampledEvent) =>
    types.some(({ id, kind }) => isOwn[id] && kind.tags.includes('lock'));
  const waits = events.some(beginsWaits) ? groundwork.resultOf(locks).contention?.waits : undefined;
  if (!waits) return undefined;
  const visit: Weighing['visit'] = (take) => {
    for (let wait = 0; wait < waits.count; wait++) {
      const [fromNs, toNs] = [waits.beginNs(wait), waits.endNs(wait)];
      take({
        thread: waits.thread[wait],
        row: waits.beginRow[wait],
        fromNs,
        toNs,
        weight: toNs - fromNs,
      });
    }
  };
  return { id: 'locks', title: 'Lock waits', unit: 'ns', isOnCpu: false, isTimed: true, visit };
}

/** Those that the trace has, with the most telling first. */
export function weighingsOf(groundwork: Groundwork, events: SampledEvent[]): Weighing[] {
  const { schedule } = groundwork;
  const main = events.find(({ sampling }) => sampling && !sampling.isOffCpu);
  const totals = events.find(({ sampling }) => sampling?.isOffCpu);
  const hasSwitchStacks = events.some(({ name }) => SWITCH.pattern.test(name));
  const times = { unit: 'ns', isOnCpu: false, id: 'off-cpu', title: 'Off the CPU' };
  const cpu = main && {
    ...ofEvent(schedule, main),
    id: 'cpu',
    ...(measuresCpuTime(main) && { title: `On the CPU (${main.name})`, measuresTime: true }),
  };
  const offCpu: Weighing | undefined = hasSwitchStacks
    ? {
        ...times,
        isTimed: true,
        hasWakers: events.some(({ name }) => name.startsWith('sched_wak')),
        visit: (take) => visitOffCpu(groundwork, take),
      }
    : totals && { ...ofEvent(schedule, totals), ...times };
  const canAdd = main && measuresCpuTime(main) && (hasSwitchStacks || cpu?.unit === 'ns');
  const wall: Weighing | undefined =
    cpu && offCpu && canAdd
      ? {
          ...offCpu,
          id: 'wall',
          title: 'Wall time',
          notesWaits: true,
          visit(take) {
            if (hasSwitchStacks) visitRunningTime(groundwork, cpu, take);
            else cpu.visit((moment) => take({ ...moment, fromNs: NaN, toNs: NaN }));
            offCpu.visit(take);
          },
        }
      : undefined;
  const others = events
    .filter((event) => event !== main && event !== totals)
    .map((event) => ofEvent(schedule, event));
  return [cpu, offCpu, wall, ofLockWaits(groundwork, events), ...others].filter(
    (each) => each !== undefined,
  );
}
