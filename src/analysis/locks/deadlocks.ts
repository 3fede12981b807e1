import { LOCK_END } from '../../trace/events/locks';
import { chainFrom, type Link } from './chain';
import { ChainShapes } from './chain-shapes';
import type { Contention } from './contention';
import { NO_THREAD, Outcome, type Wait } from './waits';

/** A shorter cycle may rest on an owner word that was just going stale. */
const MIN_CYCLE_NS = 100e3;
/** With these, wound-wait mutexes back out of a cycle by design. */
const BACK_OFFS = new Set([-35, -114]);
const MAX_DEADLOCKS = 16;
const MAX_CYCLE_LINKS = 1024;

export interface Deadlock {
  links: Link[];
  /** When the last of them began to wait, and when one gave up, events were lost or the trace ended. */
  fromNs: number;
  toNs: number;
}

/** Nobody in a deadlock gets the lock until one of them gives up. A lost wait counts up to the loss. */
function neverGotIt({ waits, schedule }: Contention, wait: Wait): boolean {
  if (waits.outcome[wait] !== Outcome.Failed) return waits.neverLeft.has(wait);
  const isKernel = waits.flags[wait] >= 0;
  return isKernel && !BACK_OFFS.has(LOCK_END.ret.of(schedule.trace.events, waits.endRow[wait]));
}

export function findDeadlocks(contention: Contention): Deadlock[] {
  const { waits } = contention;
  const found: Deadlock[] = [];
  const inCycle = new Set<Wait>();
  const { durationNs } = contention.schedule.trace;
  const atEnd = new ChainShapes(contention, durationNs - 1);
  for (let wait = 0; wait < waits.count && found.length < MAX_DEADLOCKS; wait++) {
    if (!neverGotIt(contention, wait) || waits.lengthNs(wait) < MIN_CYCLE_NS) continue;
    if (waits.thread[wait] === NO_THREAD || inCycle.has(wait)) continue;
    const toNs = waits.endNs(wait);
    if (toNs === durationNs && !atEnd.of(wait).isInCycle) continue;
    const { links, cycleStart } = chainFrom(contention, wait, toNs - 1, MAX_CYCLE_LINKS);
    const fromNs = Math.max(...links.map((link) => waits.beginNs(link.wait)));
    if (cycleStart !== 0 || toNs - fromNs < MIN_CYCLE_NS) continue;
    // After a loss, a waiter that is seen to move on may have got its lock, or backed off.
    const isLost = waits.outcome[wait] === Outcome.Lost;
    if (isLost && !links.every((link) => waits.neverLeft.has(link.wait))) continue;
    for (const link of links) inCycle.add(link.wait);
    found.push({ links, fromNs, toNs });
  }
  return found;
}
