import { claimAt, waitBehind } from './chain';
import type { Contention } from './contention';
import { NO_WAIT, type Wait } from './waits';

interface Shape {
  length: number;
  endsInCycle: boolean;
  isInCycle: boolean;
}

const NO_CHAIN: Shape = { length: 0, endsInCycle: false, isInCycle: false };

/** The chains of one instant. They share their tails, so each wait is followed once. */
export class ChainShapes {
  private readonly known = new Map([[NO_WAIT, NO_CHAIN]]);

  constructor(
    private readonly contention: Contention,
    private readonly ns: number,
  ) {}

  next(wait: Wait): Wait {
    const { contention, ns } = this;
    return waitBehind(contention, claimAt(contention, wait, ns), ns);
  }

  of(start: Wait): Shape {
    const { known } = this;
    const seen = new Set<Wait>();
    let wait = start;
    for (; !known.has(wait) && !seen.has(wait); wait = this.next(wait)) seen.add(wait);
    const path = [...seen];
    const cycle = seen.has(wait) ? path.splice(path.indexOf(wait)) : [];
    for (const member of cycle)
      known.set(member, { length: cycle.length, endsInCycle: true, isInCycle: true });
    const { length, endsInCycle } = known.get(wait)!;
    for (const [index, member] of path.entries())
      known.set(member, { length: length + path.length - index, endsInCycle, isInCycle: false });
    return known.get(start)!;
  }
}
