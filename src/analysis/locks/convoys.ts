import type { Contention } from './contention';
import { isWokenByOwner } from './lock-kinds';
import { hasAddress } from './lock-table';
import type { Wait } from './waits';

/** `turnovers` tells a queue that keeps refilling from a crowd behind one long hold. */
const AT_LEAST = { waits: 20, meanQueue: 2, turnovers: 4, ns: 1e6 };

/** A time in which a sleeping lock kept changing hands and its queue never emptied. */
export interface Convoy {
  first: Wait;
  fromNs: number;
  toNs: number;
  waits: number;
  waitNs: number;
}

const isConvoy = ({ fromNs, toNs, waits, waitNs }: Convoy) =>
  waits >= AT_LEAST.waits &&
  toNs - fromNs >= AT_LEAST.ns &&
  waitNs >= AT_LEAST.meanQueue * (toNs - fromNs) &&
  toNs - fromNs >= (AT_LEAST.turnovers * waitNs) / waits;

export function worstConvoy({ waits, locks }: Contention): Convoy | undefined {
  const current = locks.map((): Convoy | undefined => undefined);
  let worst: Convoy | undefined;
  const consider = (period: Convoy | undefined) => {
    if (period && isConvoy(period) && period.waitNs > (worst?.waitNs ?? 0)) worst = { ...period };
  };
  for (let wait = 0; wait < waits.count; wait++) {
    const { index, kind } = locks[waits.lock[wait]];
    if (!waits.isFinished(wait) || !(kind === 'futex' || isWokenByOwner(kind))) continue;
    if (!hasAddress(locks[index])) continue;
    const period = (current[index] ??= {
      first: wait,
      fromNs: 0,
      toNs: -Infinity,
      waits: 0,
      waitNs: 0,
    });
    if (waits.beginNs(wait) > period.toNs) {
      consider(period);
      period.first = wait;
      period.fromNs = waits.beginNs(wait);
      period.waits = period.waitNs = 0;
    }
    period.toNs = Math.max(period.toNs, waits.endNs(wait));
    period.waits++;
    period.waitNs += waits.lengthNs(wait);
  }
  current.forEach(consider);
  return worst;
}
