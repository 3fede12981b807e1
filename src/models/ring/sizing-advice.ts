// Turns a safe size into the commands that give it, and what to know before trusting them.
import { BLOCK_BYTES, DEFAULT_FREQUENCY } from '../../base/ring-sizes';
import { formatBytes, formatCount, formatDuration, plural } from '../../base/units';
import { MAX_BLOCKS, type RingScenario } from '../../scenario/ring';
import { BASIC_ENTRY_BYTES, blocksForFrequency, MAX_SAMPLE_RATE, type Setup } from './setup';
import type { Trial } from './sweep';
import { samplesBy } from './timed';

/** The least that the cpum_sfb_size parameter takes as its minimum. */
const LEAST_MIN_BLOCKS = 2;
/** CONFIG_HZ of s390's defconfig. */
const KERNEL_HZ = 100;
const SAMPLES_PER_TICK = MAX_SAMPLE_RATE / KERNEL_HZ;
const MLOCK_NOTE =
  'Without CAP_IPC_LOCK, the AUX areas of all CPUs must fit in kernel.perf_event_mlock_kb and ulimit -l.';

export interface Sizes {
  /** The smallest size that survives the trial's stall at its worst moment. */
  stallBlocks: number | null;
  /** The advice: the smallest that also gets through the scenario's shelved run. */
  blocks: number | null;
  run: 'none' | 'replayed' | 'too long';
}

/** What the driver multiplies its limits by in diagnostic mode. */
export function sizeFactor({ machine }: Setup): number {
  return Math.ceil(machine.diagnosticBytes / BASIC_ENTRY_BYTES);
}

export function smallestBasicSize({ frequency }: Setup): number {
  return LEAST_MIN_BLOCKS + blocksForFrequency(frequency);
}

function rateOption({ period, frequency }: RingScenario): string {
  return period === undefined ? `-F ${frequency ?? DEFAULT_FREQUENCY}` : `-c ${period}`;
}

function auxCommands(scenario: RingScenario, setup: Setup, blocks: number): string[] {
  const limit = Math.ceil(blocks / sizeFactor(setup));
  return [
    ...(limit > setup.maxBlocks ? [`chcpumf -x ${limit}`] : []),
    `perf record -m ,${blocks} -e rbd000 ${rateOption(scenario)}`,
  ];
}

function basicCommands(scenario: RingScenario, setup: Setup, blocks: number): string[] {
  const minimum = blocks - blocksForFrequency(setup.frequency);
  return [
    `chcpumf -m ${minimum}${blocks > setup.maxBlocks ? ` -x ${blocks}` : ''}`,
    `perf record -e rb0000 ${rateOption(scenario)}`,
  ];
}

function slowReaderWarning({ shelved }: RingScenario, setup: Setup): string | false {
  const pace = shelved?.timed?.readerBlocksPerSecond ?? Infinity;
  const filled = setup.frequency / setup.samplesPerBlock;
  return (
    setup.mode === 'aux' &&
    pace < filled &&
    `The run’s reader copies ${plural(pace, 'block')} a second, fewer than the hardware fills, so a longer recording fills any ring. It needs a pace above ${formatCount(Math.ceil(filled))}, or a frequency below ${formatCount(pace * setup.samplesPerBlock)} Hz.`
  );
}

/** What stands between the advice and a real recording that loses nothing. */
function caveatsFor(scenario: RingScenario, setup: Setup, { run }: Sizes): string[] {
  return [
    setup.samplesPerBlock !== setup.machineSlots &&
      `This ring has ${plural(setup.samplesPerBlock, 'slot')} in a block, and the machine has ${setup.machineSlots}, so the size and the command are not those for a real recording.`,
    slowReaderWarning(scenario, setup),
    run === 'too long' &&
      'The timed run is too long to replay, so the size is for one stall alone.',
  ].filter((caveat) => caveat !== false);
}

function warningsFor(scenario: RingScenario, setup: Setup, trial: Trial): string[] {
  const burst = samplesBy(setup, trial.stallUs + trial.interruptDelayUs) + setup.samplesPerBlock;
  return [
    (scenario.frequency ?? 0) > MAX_SAMPLE_RATE &&
      `Above ${formatCount(MAX_SAMPLE_RATE)} Hz, raise kernel.perf_event_max_sample_rate first.`,
    setup.mode === 'basic' &&
      burst > SAMPLES_PER_TICK &&
      `After the stall one interrupt delivers about ${formatCount(burst)} samples. Perf core throttles the event at kernel.perf_event_max_sample_rate / HZ samples in a tick (${formatCount(SAMPLES_PER_TICK)} at the default rate and HZ=${KERNEL_HZ}), and the driver discards the rest of the batch, however large the ring is: raise that rate to about ${formatCount(burst * KERNEL_HZ)}.`,
    setup.mode === 'aux' && MLOCK_NOTE,
  ].filter((warning) => warning !== false);
}

function assumptionsFor({ mode }: Setup): string[] {
  return [
    'A block closes with its last entry, and alerts merge into one.',
    'The hardware waits at a full block and counts the overflow there.',
    'The CPU samples all the time, also during the stall.',
    'The handler takes no time, and stalls come one at a time.',
    mode === 'aux'
      ? 'The reader is woken only by this ring’s watermark, and copies at once.'
      : 'Perf’s own buffer takes all that the driver delivers.',
  ];
}

function describeStall({ who, stallUs }: Trial, { frequency }: Setup): string {
  const victim = who === 'reader' ? 'the reader' : 'interrupts';
  return `a ${formatDuration(stallUs * 1000)} stall of ${victim} at ${formatCount(frequency)} Hz`;
}

function verdictForNoSize(stall: string, { run }: Sizes, lowerFrequency: number | null): string {
  const ordeal = run === 'replayed' ? 'gets through the timed run' : `survives ${stall}`;
  const remedy =
    lowerFrequency === null
      ? 'It takes shorter stalls or delays.'
      : `One would at ${formatCount(lowerFrequency)} Hz, or with shorter stalls or delays.`;
  return `No ring of up to ${plural(MAX_BLOCKS, 'block')} ${ordeal}. ${remedy}`;
}

export function adviceFor(
  scenario: RingScenario,
  setup: Setup,
  trial: Trial,
  sizes: Sizes,
  lowerFrequency: number | null,
) {
  const { blocks, stallBlocks } = sizes;
  const stall = describeStall(trial, setup);
  const notes = {
    caveats: caveatsFor(scenario, setup, sizes),
    warnings: warningsFor(scenario, setup, trial),
    assumptions: assumptionsFor(setup),
  };
  if (blocks === null) {
    return { verdict: verdictForNoSize(stall, sizes, lowerFrequency), commands: [], ...notes };
  }
  const size = `${plural(blocks, 'block')} (${formatBytes(blocks * BLOCK_BYTES)} per CPU)`;
  const present = `${scenario.blocks === undefined ? 'the default' : 'the present'} ${formatCount(setup.blocks)}`;
  const comparison = `${present} ${setup.blocks >= blocks ? 'is enough' : 'is too small'}`;
  const alone =
    stallBlocks === null
      ? `No size survives ${stall} at its worst moment.`
      : `Alone, ${stall} takes ${formatCount(stallBlocks)}.`;
  return {
    verdict:
      blocks === stallBlocks
        ? `It takes ${size} to survive ${stall}; ${comparison}.`
        : `It takes ${size} to get through the timed run, with all its stalls and delays; ${comparison}. ${alone}`,
    commands: (setup.mode === 'aux' ? auxCommands : basicCommands)(scenario, setup, blocks),
    ...notes,
  };
}
