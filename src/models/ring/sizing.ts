import { InputError, isInputError } from '../../base/input-error';
import { roundUpToPowerOfTwo } from '../../base/ring-sizes';
import { MAX_BLOCKS, type RingScenario, type Sizing, type Timed } from '../../scenario/ring';
import { adviceFor, sizeFactor, smallestBasicSize, type Sizes } from './sizing-advice';
import { resolveSetup, type Setup } from './setup';
import { worstStall, type SweepPoint, type Trial } from './sweep';
import { runTimed, TIMED_DEFAULTS } from './timed';

/** Sizes that the plot of basic mode shows, besides the default and the smallest safe one. */
const BASIC_PLOT_POINTS = 24;
const MIN_AUX_PLOT_POINTS = 5;

type TrySize = (blocks: number) => SweepPoint;
type Survives = (blocks: number) => boolean;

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

/** The limit is the size itself: the driver's growth comes only after a loss. */
const sized = (scenario: RingScenario, blocks: number) =>
  resolveSetup({ ...scenario, blocks, maxBlocks: blocks });

function losesNothing(setup: Setup, run: Timed): boolean {
  const { ring, disabledAtUs } = runTimed(setup, run);
  const { lost, overwritten, stale } = ring.counts;
  return disabledAtUs === null && lost + overwritten + stale === 0;
}

/** The smallest size that the driver takes. */
function leastSize(setup: Setup): number {
  return setup.mode === 'aux'
    ? roundUpToPowerOfTwo(setup.minBlocks * sizeFactor(setup))
    : Math.min(smallestBasicSize(setup), MAX_BLOCKS);
}

/** Doubles the size until it survives. In basic mode any size is possible, so it then bisects. */
function smallestSize({ mode }: Setup, from: number, survives: Survives): number | null {
  if (from > MAX_BLOCKS) return null;
  let [low, high] = [from, from];
  while (!survives(high)) {
    if (high === MAX_BLOCKS) return null;
    [low, high] = [high + 1, Math.min(2 * high, MAX_BLOCKS)];
  }
  while (mode === 'basic' && low < high) {
    const middle = (low + high) >> 1;
    if (survives(middle)) high = middle;
    else low = middle + 1;
  }
  return high;
}

/** One stall at its worst moment is not all that a run can hold: it may have several, jitter, or a slow reader. */
function findSizes(scenario: RingScenario, setup: Setup, trySize: TrySize): Sizes {
  const survivesStall = (blocks: number) => trySize(blocks).safe;
  const stallBlocks = smallestSize(setup, leastSize(setup), survivesStall);
  const run = scenario.shelved?.timed;
  if (!run) return { stallBlocks, blocks: stallBlocks, run: 'none' };
  const survives = (blocks: number) =>
    (stallBlocks === null || survivesStall(blocks)) && losesNothing(sized(scenario, blocks), run);
  try {
    let blocks = smallestSize(setup, stallBlocks ?? leastSize(setup), survives);
    // A smaller ring can meet a run's stalls at luckier moments, but is no advice to one that fails.
    if (blocks !== null && blocks < setup.blocks && !survives(setup.blocks)) {
      blocks = smallestSize(setup, setup.blocks, survives) ?? blocks;
    }
    return { stallBlocks, blocks, run: 'replayed' };
  } catch (error) {
    if (!isInputError(error)) throw error;
    return { stallBlocks, blocks: stallBlocks, run: 'too long' };
  }
}

/** Halves the frequency until the largest ring survives. Null if the machine's lowest is too high. */
function survivableFrequency(scenario: RingScenario, trial: Trial, run?: Timed): number | null {
  for (let setup = resolveSetup(scenario); setup.frequency > 1;) {
    const frequency = Math.floor(setup.frequency / 2);
    const slower = sized({ ...scenario, frequency, period: undefined }, MAX_BLOCKS);
    if (slower.frequency >= setup.frequency) break;
    if (run ? losesNothing(slower, run) : worstStall(slower, trial).safe) return frequency;
    setup = slower;
  }
  return null;
}

/** The sizes to plot: from the least, to past both the present and the advised one. */
function plottedSizes(setup: Setup, { blocks, stallBlocks }: Sizes): number[] {
  const least = leastSize(setup);
  const highest = Math.max(stallBlocks ?? MAX_BLOCKS, blocks ?? 0, setup.blocks);
  if (setup.mode === 'aux') {
    const most = Math.min(Math.max(highest, least * 2 ** (MIN_AUX_PLOT_POINTS - 1)), MAX_BLOCKS);
    return Array.from({ length: Math.log2(most / least) + 1 }, (_, power) => least << power);
  }
  const most = Math.min(Math.ceil(1.25 * highest), MAX_BLOCKS);
  const spread = Array.from({ length: BASIC_PLOT_POINTS }, (_, index) =>
    Math.round(least + ((most - least) * index) / (BASIC_PLOT_POINTS - 1)),
  );
  const marked = [stallBlocks ?? most, blocks ?? most, Math.max(least, setup.blocks)];
  return [...new Set([...spread, ...marked])].sort((a, b) => a - b);
}

export function sizeRing(scenario: RingScenario, sizing: Sizing) {
  const setup = resolveSetup(scenario);
  const trial = trialOf(setup, sizing);
  const tried = new Map<number, SweepPoint>();
  const trySize = (blocks: number) => {
    const point = tried.get(blocks) ?? worstStall(sized(scenario, blocks), trial);
    tried.set(blocks, point);
    return point;
  };
  const sizes = findSizes(scenario, setup, trySize);
  const { blocks } = sizes;
  const run = sizes.run === 'replayed' ? scenario.shelved?.timed : undefined;
  const hasCandidates = leastSize(setup) <= MAX_BLOCKS;
  const lowerFrequency =
    blocks === null && hasCandidates ? survivableFrequency(scenario, trial, run) : null;
  return {
    ...trial,
    blocks,
    lowerFrequency,
    ...adviceFor(scenario, setup, trial, sizes, lowerFrequency),
    points: plottedSizes(setup, sizes).map(trySize),
  };
}
