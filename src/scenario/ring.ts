import * as v from 'valibot';
import { scenarioHeader, wholeNumber } from './parse';

/** 1 GiB for one CPU. The driver's default limit is 49,056. */
export const MAX_BLOCKS = 1 << 18;
export const MAX_SCRIPT_OPS = 20_000;
export const MAX_SAMPLE_COUNT = 1e9;
export const MAX_RACES_PER_INTERRUPT = 1000;
export const MAX_STALLS = 100;
const MAX_TIME_US = 3600e6;
const MAX_CYCLES = 1e12;

const sampleCount = wholeNumber(0, MAX_SAMPLE_COUNT);
const microseconds = wholeNumber(0, MAX_TIME_US);
const actor = v.picklist(['reader', 'interrupts'], 'must be "reader" or "interrupts"');

function listOf<Item extends v.GenericSchema>(item: Item, limit: number) {
  return v.pipe(
    v.array(item, 'must be a list'),
    v.maxLength(limit, `may have at most ${limit} entries`),
  );
}

/** Strict, so that a misspelt optional field is not silently taken for its default. */
function fields<Entries extends v.ObjectEntries>(entries: Entries) {
  return v.strictObject(entries, (issue) =>
    issue.expected === 'never'
      ? `is not a field; there are ${Object.keys(entries).join(', ')}`
      : 'must be an object',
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
    diagnosticBytes: v.optional(wholeNumber(1, 4000)),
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
  stallUs: wholeNumber(0, 600e6),
  who: v.optional(actor),
  interruptDelayUs: v.optional(wholeNumber(0, 10e6)),
  readerDelayUs: v.optional(wholeNumber(0, 10e6)),
});

export const ringSchema = v.pipe(
  fields({
    ...scenarioHeader('ring'),
    mode: v.picklist(['aux', 'basic'], 'must be "aux" or "basic"'),
    blocks: v.optional(wholeNumber(1, MAX_BLOCKS)),
    samplesPerBlock: v.optional(wholeNumber(1, 126)),
    frequency: v.optional(wholeNumber(1, 1e9)),
    period: v.optional(wholeNumber(1, MAX_CYCLES)),
    machine: v.optional(machineSchema),
    minBlocks: v.optional(wholeNumber(2, MAX_BLOCKS)),
    maxBlocks: v.optional(wholeNumber(1, MAX_BLOCKS)),
    watermark: v.optional(wholeNumber(1, MAX_BLOCKS)),
    script: v.optional(listOf(op, MAX_SCRIPT_OPS)),
    timed: v.optional(timed),
    sizing: v.optional(sizing),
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
