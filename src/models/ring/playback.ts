// A run as the player sees it. Position 0 is the ring before the first op; position n follows step n.
import { formatCount, plural } from '../../base/units';
import type { RingOp, RingScenario } from '../../scenario/ring';
import type { RingEvent } from './events';
import { narrate, narrateScan, type Narration } from './narrate';
import { applyOp } from './ops';
import { pictureOf, type Picture } from './picture';
import { createRing, type Ring } from './ring';
import { resolveSetup, type Setup } from './setup';
import { cutSteps, type Step } from './steps';
import { missedBy, runTimed } from './timed';
import type { Ending } from './verdict';

export interface Playback {
  setup: Setup;
  ops: RingOp[];
  /** When each op happens; null for a script, which has no clock. */
  timesUs: number[] | null;
  steps: Step[];
  final: Ring;
  ending: Ending;
}

export interface Frame extends Narration {
  position: number;
  op: number | null;
  timeUs: number | null;
  event: RingEvent | null;
  /** The blocks that the step acts on. */
  touched: { first: number; count: number } | null;
  picture: Picture;
}

function opsOf({ script = [], timed }: RingScenario, setup: Setup) {
  if (!timed) return { ops: script, timesUs: null, ending: { disabledAtUs: null, missed: 0 } };
  const ops: RingOp[] = [];
  const timesUs: number[] = [];
  const drive = runTimed(setup, timed, (op, atUs) => {
    ops.push(op);
    timesUs.push(atUs);
  });
  const ending = { disabledAtUs: drive.disabledAtUs, missed: missedBy(drive, timed.durationUs) };
  return { ops, timesUs, ending };
}

export function createPlayback(scenario: RingScenario): Playback {
  const setup = resolveSetup(scenario);
  const { ops, timesUs, ending } = opsOf(scenario, setup);
  const final = createRing(setup);
  return { setup, ops, timesUs, ending, steps: cutSteps(final, ops), final };
}

function touchedBy({ event, scan }: Step, { blocks }: Ring): Frame['touched'] {
  if (event.kind === 'grow') return { first: (blocks - event.added) % blocks, count: event.added };
  if (event.kind === 'begin' && event.alertBlock !== null) {
    return { first: event.alertBlock, count: 1 };
  }
  if (!('block' in event)) return null;
  if (scan) return { first: scan.first, count: ((event.block - scan.first + blocks) % blocks) + 1 };
  if (event.kind === 'sample') {
    const count = Math.min(event.closed + 1, blocks);
    return { first: (event.block - event.closed + blocks) % blocks, count };
  }
  return { first: event.block, count: 'count' in event ? event.count : 1 };
}

/** The block to list and decode while the user has picked none. */
function focusOf({ event }: Step, ring: Ring): number {
  if ('alertBlock' in event && event.alertBlock !== null && event.kind !== 'sample') {
    return event.alertBlock;
  }
  return 'block' in event ? event.block : ring.hardware.block;
}

function narrateStep({ event, scan }: Step): Narration {
  return scan && (event.kind === 'swap' || event.kind === 'collect')
    ? narrateScan(event, scan)
    : narrate(event);
}

function firstFrame({ setup, timesUs }: Playback, picked: number | null): Frame {
  const aux = setup.mode === 'aux';
  const size = `${plural(setup.blocks, 'block')} of ${plural(setup.samplesPerBlock, 'slot')}`;
  return {
    position: 0,
    op: null,
    timeUs: timesUs && 0,
    event: null,
    touched: null,
    kernelFunction: aux ? 'aux_buffer_setup' : 'allocate_buffers',
    sentence: `The driver links ${size} into a ring${aux ? ' in perf’s AUX area' : ' of its own'}, to sample at ${formatCount(setup.frequency)} Hz.`,
    picture: pictureOf(createRing(setup), Math.min(picked ?? 0, setup.blocks - 1)),
  };
}

/** Replays up to the step unobserved, which is as quick as a sweep, and draws the ring there. */
export function frameAt(playback: Playback, wanted: number, picked: number | null): Frame {
  const { setup, ops, steps, timesUs } = playback;
  const position = Math.min(wanted, steps.length);
  if (position <= 0) return firstFrame(playback, picked);
  const step = steps[position - 1];
  const ring = createRing(setup);
  const draw = () => ({
    touched: touchedBy(step, ring),
    picture: pictureOf(ring, Math.min(picked ?? focusOf(step, ring), ring.blocks - 1)),
  });
  for (let op = 0; op < step.op; op++) applyOp(ring, ops[op]);
  let drawn: ReturnType<typeof draw> | undefined;
  if (steps[position]?.op === step.op) {
    let ordinal = 0;
    ring.observe = () => {
      if (++ordinal === step.ordinal) drawn = draw();
    };
  }
  applyOp(ring, ops[step.op]);
  const timeUs = timesUs?.[step.op] ?? null;
  const { op, event } = step;
  return { position, op, timeUs, event, ...narrateStep(step), ...(drawn ?? draw()) };
}
