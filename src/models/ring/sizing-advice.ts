// Turns a safe size into the commands that give it, and what to know before trusting them.
import { formatBytes, formatCount, formatDuration, plural } from '../../base/units';
import { MAX_BLOCKS, type RingScenario } from '../../scenario/ring';
import {
  BASIC_ENTRY_BYTES,
  BLOCK_BYTES,
  blocksForFrequency,
  DEFAULT_FREQUENCY,
  MAX_SAMPLE_RATE,
  type Setup,
} from './setup';
import type { Trial } from './sweep';
import { samplesBy } from './timed';

/** The least that the cpum_sfb_size parameter takes as its minimum. */
const LEAST_MIN_BLOCKS = 2;
/** CONFIG_HZ of s390's defconfig. */
const KERNEL_HZ = 100;
const SAMPLES_PER_TICK = MAX_SAMPLE_RATE / KERNEL_HZ;
const MLOCK_NOTE =
  'Without CAP_IPC_LOCK, the AUX areas of all CPUs must fit in kernel.perf_event_mlock_kb and ulimit -l.';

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

export function adviceFor(
  scenario: RingScenario,
  setup: Setup,
  trial: Trial,
  blocks: number | null,
) {
  const victim = trial.who === 'reader' ? 'the reader' : 'interrupts';
  const stall = `a ${formatDuration(trial.stallUs * 1000)} stall of ${victim} at ${formatCount(setup.frequency)} Hz`;
  const notes = {
    warnings: warningsFor(scenario, setup, trial),
    assumptions: assumptionsFor(setup),
  };
  if (blocks === null) {
    const verdict = `No ring of up to ${plural(MAX_BLOCKS, 'block')} survives ${stall}.`;
    return { verdict, commands: [], ...notes };
  }
  const present = scenario.blocks === undefined ? 'the default' : 'the present';
  const comparison = setup.blocks >= blocks ? 'is enough' : 'is too small';
  return {
    verdict: `It takes ${plural(blocks, 'block')} (${formatBytes(blocks * BLOCK_BYTES)} per CPU) to survive ${stall}; ${present} ${formatCount(setup.blocks)} ${comparison}.`,
    commands: (setup.mode === 'aux' ? auxCommands : basicCommands)(scenario, setup, blocks),
    ...notes,
  };
}
