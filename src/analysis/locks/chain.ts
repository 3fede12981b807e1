/** Follows waiter -> lock -> owner at one instant, to the thread that all of them wait for. */
import { isWaitingForCpu, State } from '../../base/thread-state';
import { queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';
import { holderOf, NO_CLAIM, type Claim } from './claim';
import type { Contention } from './contention';
import { NO_WAIT, type Wait } from './waits';

export interface Link {
  wait: Wait;
  claim: Claim;
}

export interface Chain {
  links: Link[];
  /** The link to which the last one leads back, or -1. */
  cycleStart: number;
}

export function claimAt({ holders, waits }: Contention, wait: Wait, ns: number): Claim {
  const claim = holders.value[holders.sliceAt(waits.lock[wait], ns)];
  // A waiter that takes the lock holds it a moment before its wait ends.
  const isOwn = holderOf(claim) === waits.thread[wait];
  return isOwn && claim !== waits.owner[wait] ? NO_CLAIM : claim;
}

/** What the lock's holder is itself waiting for. */
export const waitBehind = (contention: Contention, claim: Claim, ns: number): Wait =>
  holderOf(claim) >= 0 ? contention.waitAt(holderOf(claim), ns) : NO_WAIT;

export function chainFrom(
  contention: Contention,
  start: Wait,
  ns: number,
  mostLinks = Infinity,
): Chain {
  const links: Link[] = [];
  const positions = new Map<Wait, number>();
  let wait = start;
  while (wait !== NO_WAIT && !positions.has(wait) && links.length < mostLinks) {
    const claim = claimAt(contention, wait, ns);
    positions.set(wait, links.length);
    links.push({ wait, claim });
    wait = waitBehind(contention, claim, ns);
  }
  return { links, cycleStart: positions.get(wait) ?? -1 };
}

export const STATE_PHRASES: Record<State, string> = {
  [State.Unknown]: 'in a state that the trace does not show',
  [State.Running]: 'running',
  [State.Runnable]: 'waiting for a CPU',
  [State.Preempted]: 'preempted',
  [State.Sleeping]: 'asleep',
  [State.Uninterruptible]: 'in uninterruptible sleep',
  [State.Idle]: 'asleep',
  [State.Stopped]: 'stopped',
  [State.Dead]: 'dead',
  [State.Misreported]: 'asleep',
};

/** `phrase` completes "it is …". */
export function activityAt(schedule: Schedule, thread: number, ns: number) {
  const { states, cpus, threads, trace } = schedule;
  const slice = states.sliceAt(thread, ns);
  const state = (slice < 0 ? State.Unknown : states.value[slice]) as State;
  const phrase = STATE_PHRASES[state];
  if (state === State.Running) {
    return { state, phrase: `${phrase} on CPU ${trace.events.cpu[states.row[slice]]}` };
  }
  const queues = isWaitingForCpu(state) ? queuesOf(schedule, thread, slice) : [];
  const cpu = queues.findLast(({ fromNs }) => fromNs <= ns)?.cpu;
  const rival = cpu === undefined ? undefined : threads.all[cpus.value[cpus.sliceAt(cpu, ns)]];
  if (!rival) return { state, phrase };
  return { state, phrase: `${phrase}, while CPU ${cpu} runs ${threads.labelOf(rival)}` };
}
