/** Who waits for whom at one instant. */
import { activityAt, chainFrom, claimAt, type Chain } from '../../analysis/locks/chain';
import { ChainShapes } from '../../analysis/locks/chain-shapes';
import { evidenceOf, Holder, holderOf } from '../../analysis/locks/claim';
import type { Contention } from '../../analysis/locks/contention';
import { NO_WAIT, type Wait } from '../../analysis/locks/waits';

const MAX_CHAINS = 50;
const MAX_STEPS = 20;

export type Instant = ReturnType<typeof instantAt>;
export type ChainText = Instant['chains'][number];

function endingOf(contention: Contention, { links, cycleStart }: Chain, ns: number) {
  const holder = holderOf(links[links.length - 1].claim);
  if (cycleStart >= 0) return { kind: 'cycle', text: 'The chain closes: none of them can go on.' };
  if (holder < 0) return undefined;
  const { phrase } = activityAt(contention.schedule, holder, ns);
  return { kind: 'root', text: `${contention.holderLabel(holder)} is ${phrase}.` };
}

function describe(contention: Contention, chain: Chain, queues: Map<number, Wait[]>, ns: number) {
  const { waits } = contention;
  const first = chain.links[0].wait;
  return {
    first,
    thread: waits.thread[first],
    hiddenSteps: Math.max(chain.links.length - MAX_STEPS, 0),
    steps: chain.links.slice(0, MAX_STEPS).map(({ wait, claim }) => ({
      wait,
      lock: contention.nameOf(waits.lock[wait]),
      waitedNs: ns - waits.beginNs(wait),
      fellows: (queues.get(waits.lock[wait])?.length ?? 1) - 1,
      holder: holderOf(claim),
      holderLabel:
        holderOf(claim) === Holder.HandOver
          ? 'none, as it is changing hands'
          : contention.holderLabel(holderOf(claim)),
      evidence: holderOf(claim) === Holder.HandOver ? null : evidenceOf(claim),
    })),
    ending: endingOf(contention, chain, ns),
  };
}

/** One chain for each lock that no other chain passes through, from its oldest waiter. Cycles come first. */
function chainsOf(contention: Contention, active: Wait[], ns: number) {
  const queues = new Map<number, Wait[]>();
  for (const wait of active) {
    const lock = contention.waits.lock[wait];
    if (!queues.get(lock)?.push(wait)) queues.set(lock, [wait]);
  }
  const shapes = new ChainShapes(contention, ns);
  const starts = Array.from(queues.values(), ([oldest]) => ({ oldest, ...shapes.of(oldest) })).sort(
    (a, b) => Number(b.endsInCycle) - Number(a.endsInCycle) || b.length - a.length,
  );
  const told = new Set<number>();
  const isUntold = (wait: Wait) => wait !== NO_WAIT && !told.has(contention.waits.lock[wait]);
  const kept = starts.filter(({ oldest }) => {
    if (!isUntold(oldest)) return false;
    for (let wait = oldest; isUntold(wait); wait = shapes.next(wait))
      told.add(contention.waits.lock[wait]);
    return true;
  });
  return {
    chainCount: kept.length,
    chains: kept
      .slice(0, MAX_CHAINS)
      .map(({ oldest }) => describe(contention, chainFrom(contention, oldest, ns), queues, ns)),
  };
}

export function instantAt(contention: Contention, ns: number) {
  const { waits, schedule } = contention;
  const active = schedule.threads.all
    .map(({ index }) => contention.waitAt(index, ns))
    .filter((wait) => wait !== NO_WAIT)
    .sort((a, b) => a - b);
  return {
    ns,
    waits: active.map((wait) => {
      const claim = claimAt(contention, wait, ns);
      return {
        thread: waits.thread[wait],
        lock: waits.lock[wait],
        waitedNs: ns - waits.beginNs(wait),
        holder: holderOf(claim),
        isChangingHands: holderOf(claim) === Holder.HandOver,
        evidence: evidenceOf(claim),
      };
    }),
    ...chainsOf(contention, active, ns),
  };
}
