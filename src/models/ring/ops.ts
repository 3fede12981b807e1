import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { RingOp, SwapRace } from '../../scenario/ring';
import { readBlocks } from './aux-area';
import { collectAux, startAux, stopAux } from './aux-driver';
import { grow, startBasic, stopBasic, updateBasic } from './basic-driver';
import { takeSamples } from './hardware';
import { unreadBlocks, type Ring } from './ring';

const MAX_BLOCK_VISITS = 20_000_000;

export type OpResult = 'ok' | 'ignored' | 'EINVAL' | 'ENOMEM' | 'disabled';

export function hasEffect(ring: Ring, op: RingOp['op']): boolean {
  if (op === 'start') return !ring.running;
  if (op === 'interrupt') return ring.alertPending;
  if (op === 'read') return unreadBlocks(ring) > 0;
  return ring.running;
}

function samplesByAttempt(races: SwapRace[]): Map<number, number> {
  const samples = new Map<number, number>();
  for (const { beforeSwap, count } of races) {
    samples.set(beforeSwap, (samples.get(beforeSwap) ?? 0) + count);
  }
  return samples;
}

function interrupt(ring: Ring): OpResult {
  ring.alertPending = false;
  ring.counts.interrupts++;
  ring.observe?.({ kind: 'interrupt' });
  if (ring.setup.mode === 'aux') return collectAux(ring);
  updateBasic(ring, false);
  return 'ok';
}

function perform(ring: Ring, op: RingOp): OpResult {
  const aux = ring.setup.mode === 'aux';
  switch (op.op) {
    case 'interrupt':
      return interrupt(ring);
    case 'start':
      if (aux) return startAux(ring);
      startBasic(ring);
      break;
    case 'stop':
      (aux ? stopAux : stopBasic)(ring);
      break;
    case 'sample':
      takeSamples(ring, op.count);
      break;
    case 'read':
      readBlocks(ring, op.blocks ?? Infinity);
      break;
    case 'tick':
      if (ring.overflowAverage > 0) grow(ring);
      else ring.observe?.({ kind: 'tick' });
  }
  return 'ok';
}

/** The one way in which a script, a timed run, a sweep or the player changes a ring. */
export function applyOp(ring: Ring, op: RingOp): OpResult {
  if (ring.visits > MAX_BLOCK_VISITS) {
    throw new InputError(
      `This run touches more than ${formatCount(MAX_BLOCK_VISITS)} blocks. Make it shorter, or lower the frequency.`,
    );
  }
  if (!hasEffect(ring, op.op)) {
    ring.observe?.({ kind: 'ignored', op: op.op });
    return 'ignored';
  }
  ring.attempts = 0;
  ring.racingSamples = op.op === 'interrupt' && op.during ? samplesByAttempt(op.during) : undefined;
  return perform(ring, op);
}
