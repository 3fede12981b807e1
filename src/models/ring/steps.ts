// Cuts a run into the player's steps. A step holds no ring: its picture comes from a replay.
import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { RingOp } from '../../scenario/ring';
import type { RingEvent } from './events';
import type { Scan } from './narrate';
import { applyOp } from './ops';
import { SMALL_RING_BLOCKS } from './report';
import { bufferedSamples, type Ring } from './ring';

const MAX_STEPS = 300_000;

export interface Step {
  op: number;
  /** How many events of its op have happened by the end of this step. */
  ordinal: number;
  event: RingEvent;
  /** Set when the step stands for more than one event. */
  scan?: Scan;
  /** The share of all slots that hold a sample not yet consumed. */
  fill: number;
  /** Dropped or overwritten so far. */
  lost: number;
}

/** A load matters only where the hardware may change the header before the swap. */
function isShown(event: RingEvent): boolean {
  return event.kind !== 'load' || event.contested || event.site === 'aux_set_alert';
}

/** The event as a scan of one block, if nothing about it is remarkable. */
function asScan(event: RingEvent, previous: RingEvent | undefined): Scan | undefined {
  if (event.kind === 'collect' && event.header.full && event.header.overflow === 0) {
    return { first: event.block, swaps: 0, entries: event.entries };
  }
  if (event.kind !== 'swap' || event.site === 'aux_set_alert' || event.from.overflow > 0) return;
  if (previous?.kind === 'retry' || previous?.kind === 'sample') return;
  return { first: event.block, swaps: 1, entries: 0 };
}

/** Runs the ops on `ring`, which is left as they end. */
export function cutSteps(ring: Ring, ops: RingOp[]): Step[] {
  const steps: Step[] = [];
  let op = 0;
  let ordinal = 0;
  let openScan: Scan | undefined;
  ring.observe = (event) => {
    ordinal++;
    if (!isShown(event)) return;
    const { counts, blocks, setup } = ring;
    const fill = bufferedSamples(counts) / (blocks * setup.samplesPerBlock);
    const step: Step = { op, ordinal, event, fill, lost: counts.lost + counts.overwritten };
    const scan = blocks > SMALL_RING_BLOCKS ? asScan(event, steps.at(-1)?.event) : undefined;
    if (scan && openScan) {
      openScan.swaps += scan.swaps;
      openScan.entries += scan.entries;
      step.scan = openScan;
      steps.pop();
    } else {
      openScan = scan;
    }
    if (steps.push(step) > MAX_STEPS) {
      throw new InputError(
        `This run has more than ${formatCount(MAX_STEPS)} steps, too many to play. Make it shorter, or get its totals from \`perfloupe run\`.`,
      );
    }
  };
  for (; op < ops.length; op++) {
    ordinal = 0;
    applyOp(ring, ops[op]);
  }
  return steps;
}
