import { InputError } from '../../base/input-error';
import {
  auxPagesByDefault,
  DEFAULT_FREQUENCY,
  roundUpToPowerOfTwo,
  TRAILER_OFFSET,
} from '../../base/ring-sizes';
import { formatCount } from '../../base/units';
import { MAX_BLOCKS, type Machine, type RingScenario } from '../../scenario/ring';
import { DEFAULT_MACHINE } from './machines';

export const BASIC_ENTRY_BYTES = 32;
export const BLOCKS_PER_TABLE = 511;
/** The default of kernel.perf_event_max_sample_rate. */
export const MAX_SAMPLE_RATE = 100_000;
const DEFAULT_MIN_BLOCKS = 15;
const DEFAULT_MAX_BLOCKS = 8176;

/** A scenario's ring with every default filled in. */
export interface Setup {
  mode: RingScenario['mode'];
  machine: Required<Machine>;
  /** Cycles between samples. */
  interval: number;
  /** In Hz, as the driver computes it back from the interval. */
  frequency: number;
  blocks: number;
  samplesPerBlock: number;
  /** The slots that fit in a block on the machine. A ring made to be followed by eye has fewer. */
  machineSlots: number;
  /** The driver's limits. A basic ring that starts above `maxBlocks` does not grow. */
  minBlocks: number;
  maxBlocks: number;
  watermark: number;
}

export function tablesFor(blocks: number): number {
  return Math.ceil(blocks / BLOCKS_PER_TABLE);
}

/** What allocate_buffers adds to the minimum size. */
export function blocksForFrequency(frequency: number): number {
  return Math.ceil(frequency / 10_000);
}

function resolveRate({ frequency = DEFAULT_FREQUENCY, period }: RingScenario, machine: Machine) {
  const wanted = period ?? Math.floor(1e6 / frequency) * machine.cpuSpeed;
  const interval = Math.min(Math.max(wanted, machine.minInterval), machine.maxInterval);
  const effective = Math.floor((1e6 * machine.cpuSpeed) / interval);
  if (period !== undefined && effective > MAX_SAMPLE_RATE) {
    throw new InputError(
      `A period of ${formatCount(interval)} cycles is ${formatCount(effective)} Hz, which the driver refuses: kernel.perf_event_max_sample_rate is ${formatCount(MAX_SAMPLE_RATE)} by default. Use a longer period.`,
    );
  }
  if (effective === 0) {
    throw new InputError(
      `An interval of ${formatCount(interval)} cycles is under 1 Hz on this machine. Use a shorter period.`,
    );
  }
  return { interval, frequency: effective };
}

function auxBlocks({ blocks, frequency }: RingScenario): number {
  if (blocks === undefined) return Math.min(auxPagesByDefault(frequency), MAX_BLOCKS);
  const rounded = Math.max(2, roundUpToPowerOfTwo(blocks));
  if (rounded !== blocks) {
    throw new InputError(
      `An AUX area has a power of two of blocks, at least 2. Use ${rounded} instead of ${blocks}.`,
    );
  }
  return blocks;
}

export function resolveSetup(scenario: RingScenario): Setup {
  const { mode, minBlocks = DEFAULT_MIN_BLOCKS, maxBlocks = DEFAULT_MAX_BLOCKS } = scenario;
  const diagnosticBytes = scenario.machine?.diagnosticBytes ?? DEFAULT_MACHINE.diagnosticBytes;
  const machine = { ...(scenario.machine ?? DEFAULT_MACHINE), diagnosticBytes };
  const rate = resolveRate(scenario, machine);
  const blocks =
    mode === 'aux'
      ? auxBlocks(scenario)
      : (scenario.blocks ?? Math.min(minBlocks + blocksForFrequency(rate.frequency), maxBlocks));
  const entryBytes = BASIC_ENTRY_BYTES + (mode === 'aux' ? diagnosticBytes : 0);
  const machineSlots = Math.floor(TRAILER_OFFSET / entryBytes);
  return {
    mode,
    machine,
    ...rate,
    blocks,
    samplesPerBlock: scenario.samplesPerBlock ?? machineSlots,
    machineSlots,
    minBlocks,
    maxBlocks,
    watermark: scenario.watermark ?? blocks / 2,
  };
}
