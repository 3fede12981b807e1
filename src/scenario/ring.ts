import * as v from 'valibot';
import { MAX_SIZING_DELAY_US, MAX_SIZING_STALL_US, MAX_TIME_US } from '../base/ring-sizes';
import { fields, playerStep, scenarioHeader, scriptText, shortText, wholeNumber } from './parse';

/** 1 GiB for one CPU. The driver's default limit is 49,056. */
export const MAX_BLOCKS = 1 << 18;
export const MAX_SCRIPT_OPS = 20_000;
export const MAX_SAMPLE_COUNT = 1e9;
export const MAX_RACES_PER_INTERRUPT = 1000;
export const MAX_STALLS = 100;
export const MAX_CYCLES = 1e12;
export const MAX_FREQUENCY = 1e9;
export const MAX_DIAGNOSTIC_BYTES = 4000;

const sampleCount = wholeNumber(0, MAX_SAMPLE_COUNT);
const microseconds = wholeNumber(0, MAX_TIME_US);
const actor = v.picklist(['reader', 'interrupts'], 'must be "reader" or "interrupts"');

function listOf<Item extends v.GenericSchema>(item: Item, limit: number) {
  return v.pipe(
    v.array(item, 'must be a list'),
    v.maxLength(limit, `may have at most ${limit} entries`),
  );
}

const race = fields({ beforeSwap: wholeNumber(1, 1e9), count: sampleCount });

const op = v.variant(
  'op',
  [
    fields({ op: v.picklist(['start', 'stop', 'tick']) }),
    fields({ op: v.literal('sample'), count: sampleCount }),
    fields({
      op: v.literal('interrupt'),
      during: v.optional(listOf(race, MAX_RACES_PER_INTERRUPT)),
    }),
    fields({ op: v.literal('read'), blocks: v.optional(wholeNumber(0, 1e9)) }),
  ],
  'must be start, sample, interrupt, read, tick or stop',
);

const machineSchema = v.pipe(
  fields({
    cpuSpeed: wholeNumber(1, 100_000),
    minInterval: wholeNumber(1, MAX_CYCLES),
    maxInterval: wholeNumber(1, MAX_CYCLES),
    diagnosticBytes: v.optional(wholeNumber(1, MAX_DIAGNOSTIC_BYTES)),
  }),
  v.check(
    ({ minInterval, maxInterval }) => minInterval <= maxInterval,
    'minInterval must not be above maxInterval',
  ),
);

const stall = fields({ who: actor, atUs: microseconds, forUs: microseconds });

const timed = fields({
  durationUs: wholeNumber(1, MAX_TIME_US),
  interruptDelayUs: v.optional(microseconds),
  jitterUs: v.optional(microseconds),
  seed: v.optional(wholeNumber(0, 2 ** 32 - 1)),
  readerDelayUs: v.optional(microseconds),
  readerBlocksPerSecond: v.optional(wholeNumber(1, 1e9)),
  tickUs: v.optional(wholeNumber(1, MAX_TIME_US)),
  stalls: v.optional(listOf(stall, MAX_STALLS)),
});

const sizing = fields({
  stallUs: wholeNumber(0, MAX_SIZING_STALL_US),
  who: v.optional(actor),
  interruptDelayUs: v.optional(wholeNumber(0, MAX_SIZING_DELAY_US)),
  readerDelayUs: v.optional(wholeNumber(0, MAX_SIZING_DELAY_US)),
});

const blockCount = v.optional(wholeNumber(1, MAX_BLOCKS));

const machineAndLimits = {
  machine: v.optional(machineSchema),
  minBlocks: v.optional(wholeNumber(2, MAX_BLOCKS)),
  maxBlocks: blockCount,
};

/** The three ways to drive a ring. */
const drives = {
  script: v.optional(listOf(op, MAX_SCRIPT_OPS)),
  timed: v.optional(timed),
  sizing: v.optional(sizing),
};

/** What the view has put aside, so that coming back to it loses nothing. */
const shelved = fields({
  ...drives,
  scriptStep: v.optional(playerStep),
  timedStep: v.optional(playerStep),
  /** The size in basic mode, where AUX mode has rounded it to a power of two. */
  basicBlocks: blockCount,
  /** A pasted machine, while a listed one is chosen. */
  ownMachine: v.optional(fields(machineAndLimits)),
  /** The user's own size and run, while a point of the sweep plays in their place. */
  beforeWatch: v.optional(
    fields({ blocks: blockCount, timed: drives.timed, timedStep: v.optional(playerStep) }),
  ),
});

const notes = listOf(shortText(300), 10);
/** The perf.data that the ring was taken from. */
const recording = fields({ name: shortText(300), given: notes, assumed: notes });

const view = fields({
  pane: v.optional(v.picklist(['tables', 'trailer'], 'must be "tables" or "trailer"')),
  block: v.optional(wholeNumber(0, MAX_BLOCKS)),
});

export const ringSchema = v.pipe(
  fields({
    ...scenarioHeader('ring'),
    mode: v.picklist(['aux', 'basic'], 'must be "aux" or "basic"'),
    blocks: blockCount,
    samplesPerBlock: v.optional(wholeNumber(1, 126)),
    frequency: v.optional(wholeNumber(1, MAX_FREQUENCY)),
    period: v.optional(wholeNumber(1, MAX_CYCLES)),
    ...machineAndLimits,
    watermark: blockCount,
    ...drives,
    scriptText,
    shelved: v.optional(shelved),
    recording: v.optional(recording),
    view: v.optional(view),
  }),
  v.check(
    (ring) => [ring.script, ring.timed, ring.sizing].filter(Boolean).length === 1,
    'A ring scenario has exactly one of "script", "timed" and "sizing".',
  ),
  v.check(
    (ring) => ring.frequency === undefined || ring.period === undefined,
    'Give the ring a "frequency" or a "period", not both.',
  ),
);

export type RingScenario = v.InferOutput<typeof ringSchema>;
export type RingOp = v.InferOutput<typeof op>;
export type SwapRace = v.InferOutput<typeof race>;
export type Machine = v.InferOutput<typeof machineSchema>;
export type Stall = v.InferOutput<typeof stall>;
export type Timed = v.InferOutput<typeof timed>;
export type Sizing = v.InferOutput<typeof sizing>;
