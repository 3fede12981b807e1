/** Priority inversion: the holder is kept off its CPU by a thread that the waiter outranks. */
import { isWaitingForCpu } from '../../base/thread-state';
import { SWITCH } from '../../trace/events/sched';
import type { Row } from '../../trace/trace';
import { kindAt } from '../recorded-events';
import { queuesOf } from '../sched/cpu-usage';
import { priorityIn } from '../sched/priority';
import type { Schedule } from '../sched/schedule';
import type { TimeRange } from '../../base/tracks';
import { holderOf } from './claim';
import type { Contention } from './contention';
import { NO_THREAD, type Wait } from './waits';

const NOTABLE_NS = 1e6;
const MAX_EXAMINED = 200;
/** A thread's latest switch is at most this many slices back: running, asleep, woken, unknown. */
const LOOK_BACK = 4;

export interface Inversion {
  wait: Wait;
  holder: number;
  /** The thread that ran longest in the holder's place, for `ns`. */
  rival: number;
  ns: number;
  /** A time at which it did. */
  atNs: number;
  priorities: { waiter: number; holder: number; rival: number };
}

/** On the kernel's scale, where less is more urgent. NaN if the row is no switch of that thread. */
function priorityAtSwitch({ trace, threads }: Schedule, row: Row, thread: number): number {
  if (kindAt(trace, row) !== SWITCH) return NaN;
  return priorityIn(trace, row, threads.all[thread].tid) ?? NaN;
}

function priorityAt(schedule: Schedule, thread: number, ns: number): number {
  const { states } = schedule;
  const last = states.sliceAt(thread, ns);
  for (let slice = last; slice >= states.first[thread] && slice > last - LOOK_BACK; slice--) {
    const priority = priorityAtSwitch(schedule, states.row[slice], thread);
    if (!Number.isNaN(priority)) return priority;
  }
  return NaN;
}

/** The part of the wait for which its first holder kept the lock. */
function firstTenure({ waits, holders, schedule }: Contention, wait: Wait): TimeRange {
  const lock = waits.lock[wait];
  const fromNs = waits.beginNs(wait);
  let slice = holders.sliceAt(lock, fromNs);
  const goesOn = () =>
    !holders.isLast(lock, slice) &&
    holders.startNs(slice + 1) < waits.endNs(wait) &&
    holderOf(holders.value[slice + 1]) === holderOf(waits.owner[wait]);
  while (goesOn()) slice++;
  const toNs = Math.min(holders.endNs(lock, slice), waits.endNs(wait));
  // On a CPU that was not recorded, the lock may have changed hands.
  const gap = schedule.coverage.gapWithin(fromNs, toNs);
  return { fromNs, toNs: gap ? Math.max(gap.fromNs, fromNs) : toNs };
}

/** The slices of the CPUs that ran others while the thread was queued on them. */
function* runsAhead(schedule: Schedule, thread: number, range: TimeRange) {
  const { states, cpus } = schedule;
  const [first, end] = states.within(thread, range.fromNs, range.toNs);
  for (let slice = first; slice < end; slice++) {
    if (!isWaitingForCpu(states.value[slice])) continue;
    for (const queued of queuesOf(schedule, thread, slice)) {
      const fromNs = Math.max(queued.fromNs, range.fromNs);
      const toNs = Math.min(queued.toNs, range.toNs);
      const [firstRun, endRun] = cpus.within(queued.cpu, fromNs, toNs);
      for (let run = firstRun; run < endRun; run++) {
        const ns = cpus.overlapNs(queued.cpu, run, fromNs, toNs);
        const atNs = Math.max(cpus.startNs(run), fromNs) + ns / 2;
        if (ns > 0 && cpus.value[run] >= 0) yield { rival: cpus.value[run], ns, atNs };
      }
    }
  }
}

function inversionIn(contention: Contention, wait: Wait): Inversion[] {
  const { waits, schedule } = contention;
  const holder = holderOf(waits.owner[wait]);
  const byRival = new Map<number, Inversion>();
  for (const { rival, ns, atNs } of runsAhead(schedule, holder, firstTenure(contention, wait))) {
    const priorities = {
      waiter: priorityAt(schedule, waits.thread[wait], atNs),
      holder: priorityAt(schedule, holder, atNs),
      rival: priorityAt(schedule, rival, atNs),
    };
    if (!(priorities.waiter < priorities.rival && priorities.waiter < priorities.holder)) continue;
    const known = byRival.get(rival);
    if (known) known.ns += ns;
    else byRival.set(rival, { wait, holder, rival, ns, atNs, priorities });
  }
  return [...byRival.values()].filter(({ ns }) => ns >= NOTABLE_NS);
}

/** Longest first. */
export function findInversions(contention: Contention): Inversion[] {
  const { waits, schedule } = contention;
  const outranking: Wait[] = [];
  for (let wait = 0; wait < waits.count; wait++) {
    const holder = holderOf(waits.owner[wait]);
    const waiter = waits.thread[wait];
    if (holder < 0 || waiter === NO_THREAD || waits.lengthNs(wait) < NOTABLE_NS) continue;
    const middleNs = waits.beginNs(wait) + waits.lengthNs(wait) / 2;
    const outranks =
      priorityAt(schedule, waiter, middleNs) < priorityAt(schedule, holder, middleNs);
    if (outranks && !contention.isCondition(wait)) outranking.push(wait);
  }
  return outranking
    .sort((a, b) => waits.lengthNs(b) - waits.lengthNs(a))
    .slice(0, MAX_EXAMINED)
    .flatMap((wait) => inversionIn(contention, wait))
    .sort((a, b) => b.ns - a.ns);
}
