// The parts of what `perfloupe run` prints.
import type { RingOp } from '../../scenario/ring';
import { applyOp, type OpResult } from './ops';
import { ALERT, createRing, FULL, type Ring } from './ring';
import { tablesFor, type Setup } from './setup';
import { countFresh } from './slots';

/** Up to this size a result lists every block, and the player gives every swap a step. */
export const SMALL_RING_BLOCKS = 64;

export function reportSetup({ interval, frequency, blocks, samplesPerBlock }: Setup) {
  return { interval, frequency, blocks, tables: tablesFor(blocks), samplesPerBlock };
}

export function reportTotals(ring: Ring) {
  const { blocks, counts } = ring;
  let buffered = 0;
  for (let block = 0; block < blocks; block++) buffered += countFresh(ring.slots, block);
  if (ring.setup.mode === 'aux') return { ...counts, buffered };
  const { produced, delivered, lost, overwritten, interrupts, swaps, retries } = counts;
  const samples = { produced, delivered, lost, overwritten, buffered };
  return { ...samples, interrupts, swaps, retries, blocks, tables: tablesFor(blocks) };
}

function reportState(ring: Ring, result: OpResult, published: number[]) {
  const { running, alertPending, flags, overflow, blocks, next, overflowAverage } = ring;
  const { produced, delivered, lost } = ring.counts;
  const indexes = Array.from({ length: blocks }, (_, block) => block);
  return {
    result,
    running,
    alertPending,
    hardware: running ? { ...ring.hardware } : null,
    full: indexes.filter((block) => flags[block] & FULL),
    alert: indexes.filter((block) => flags[block] & ALERT),
    overflow: indexes
      .filter((block) => overflow[block] > 0)
      .map((block) => ({ block, count: overflow[block] })),
    ...(ring.setup.mode === 'aux' ? { ...ring.aux, published } : { next, blocks, overflowAverage }),
    produced,
    delivered,
    lost,
  };
}

export function reportScript(setup: Setup, script: RingOp[]) {
  const ring = createRing(setup);
  const isSmall = () => ring.blocks <= SMALL_RING_BLOCKS;
  const published: number[] = [];
  if (isSmall()) {
    ring.observe = (event) => {
      if (event.kind === 'end' && event.count > 0) published.push(event.count);
    };
  }
  const states = script.flatMap((op) => {
    const result = applyOp(ring, op);
    return isSmall() ? [reportState(ring, result, published.splice(0))] : [];
  });
  return { setup: reportSetup(setup), ...(isSmall() && { states }), totals: reportTotals(ring) };
}
