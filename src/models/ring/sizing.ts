import { InputError } from '../../base/input-error';
import { MAX_BLOCKS, type RingScenario, type Sizing } from '../../scenario/ring';
import { adviceFor, sizeFactor, smallestBasicSize } from './sizing-advice';
import { resolveSetup, roundUpToPowerOfTwo, type Setup } from './setup';
import { worstStall, type SweepPoint, type Trial } from './sweep';
import { TIMED_DEFAULTS } from './timed';

/** Sizes that the plot of basic mode shows, besides the default and the smallest safe one. */
const BASIC_PLOT_POINTS = 24;
const MIN_AUX_PLOT_POINTS = 5;

type TrySize = (blocks: number) => SweepPoint;

function trialOf({ mode }: Setup, sizing: Sizing): Trial {
  const { stallUs, who = mode === 'aux' ? 'reader' : 'interrupts' } = sizing;
  if (mode === 'basic' && who === 'reader') {
    throw new InputError(
      'In basic mode the driver empties the ring, so no reader can hold it up. Size it for a stall of "interrupts".',
    );
  }
  return {
    who,
    stallUs,
    interruptDelayUs: sizing.interruptDelayUs ?? TIMED_DEFAULTS.interruptDelayUs,
    readerDelayUs: sizing.readerDelayUs ?? TIMED_DEFAULTS.readerDelayUs,
  };
}

/** Every power of two that the driver takes, until both the default and a safe one are in. */
function sweepAux(setup: Setup, trySize: TrySize): SweepPoint[] {
  const points: SweepPoint[] = [];
  const least = roundUpToPowerOfTwo(setup.minBlocks * sizeFactor(setup));
  for (let blocks = least; blocks <= MAX_BLOCKS; blocks *= 2) {
    const point = trySize(blocks);
    points.push(point);
    if (point.safe && blocks >= setup.blocks && points.length >= MIN_AUX_PLOT_POINTS) break;
  }
  return points;
}

/** Any size is possible, so bisect for the smallest safe one and spread the other points around it. */
function sweepBasic(setup: Setup, trySize: TrySize): SweepPoint[] {
  const least = Math.min(smallestBasicSize(setup), MAX_BLOCKS);
  let low = least;
  let high = least;
  while (high < MAX_BLOCKS && !trySize(high).safe) high = Math.min(2 * high, MAX_BLOCKS);
  while (low < high) {
    const middle = (low + high) >> 1;
    if (trySize(middle).safe) high = middle;
    else low = middle + 1;
  }
  const most = Math.min(Math.ceil(1.25 * Math.max(high, setup.blocks)), MAX_BLOCKS);
  const spread = Array.from({ length: BASIC_PLOT_POINTS }, (_, index) =>
    Math.round(least + ((most - least) * index) / (BASIC_PLOT_POINTS - 1)),
  );
  const sizes = new Set([...spread, high, Math.max(least, setup.blocks)]);
  return [...sizes].sort((a, b) => a - b).map(trySize);
}

export function sizeRing(scenario: RingScenario, sizing: Sizing) {
  const setup = resolveSetup(scenario);
  const trial = trialOf(setup, sizing);
  // The limit is the size itself: the driver's growth comes only after a loss.
  const trySize = (blocks: number) =>
    worstStall(resolveSetup({ ...scenario, blocks, maxBlocks: blocks }), trial);
  const points = (setup.mode === 'aux' ? sweepAux : sweepBasic)(setup, trySize);
  const blocks = points.find(({ safe }) => safe)?.blocks ?? null;
  return { ...trial, blocks, ...adviceFor(scenario, setup, trial, blocks), points };
}
