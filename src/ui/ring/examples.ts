import type { RingOp, RingScenario } from '../../scenario/ring';
import type { Example } from '../kit/ExampleList';

const RING = { version: 1, kind: 'ring' } as const;
/** Small enough to follow each sample. */
const TOY = { ...RING, mode: 'aux', blocks: 16, samplesPerBlock: 4 } as const;

const start: RingOp = { op: 'start' };
const interrupt: RingOp = { op: 'interrupt' };
const read: RingOp = { op: 'read' };
const tick: RingOp = { op: 'tick' };
const stop: RingOp = { op: 'stop' };
const sample = (count: number): RingOp => ({ op: 'sample', count });

export const EXAMPLES: Example<RingScenario>[] = [
  {
    title: 'One lap of the AUX ring',
    lesson: 'Each alert publishes a batch, and arms the next half way through what is free.',
    scenario: {
      ...TOY,
      script: [
        start,
        sample(34),
        interrupt,
        read,
        sample(16),
        interrupt,
        sample(25),
        interrupt,
        read,
      ],
    },
  },
  {
    title: 'The hardware beats the swap',
    lesson: 'The block fills between load and swap. The swap fails, and the driver tries another.',
    scenario: {
      ...TOY,
      script: [
        start,
        sample(47),
        { op: 'interrupt', during: [{ beforeSwap: 1, count: 1 }] },
        read,
        stop,
        read,
      ],
    },
  },
  {
    title: 'An overflow publishes old data',
    lesson: 'After a late interrupt all free space is published, which also ends the event.',
    scenario: { ...TOY, script: [start, sample(32), interrupt, read, sample(40), interrupt, read] },
  },
  {
    title: 'Basic mode loses, then grows',
    lesson: 'The driver averages the overflow counts, and appends a block at the next tick.',
    scenario: {
      ...RING,
      mode: 'basic',
      blocks: 4,
      samplesPerBlock: 4,
      frequency: 100,
      script: [
        start,
        sample(6),
        interrupt,
        sample(54),
        interrupt,
        tick,
        sample(18),
        interrupt,
        stop,
      ],
    },
  },
  {
    title: 'Drive it by hand',
    lesson: 'An empty ring. The buttons above it add to the script.',
    scenario: { ...TOY, blocks: 8, script: [] },
  },
  {
    title: 'perf record stalls for 400 ms',
    lesson: 'At perf’s defaults the batches halve until the event is disabled, for good.',
    scenario: {
      ...RING,
      mode: 'aux',
      timed: {
        durationUs: 3e6,
        jitterUs: 2000,
        readerBlocksPerSecond: 25_000,
        stalls: [{ who: 'reader', atUs: 1_750_000, forUs: 400_000 }],
      },
    },
  },
  {
    title: '49,056 blocks in 96 tables',
    lesson: 'A sector stands for many blocks. “Block tables” shows single ones, and the links.',
    scenario: {
      ...RING,
      mode: 'basic',
      blocks: 49_056,
      script: [start, sample(2_575_500), interrupt, sample(6_200_000), interrupt, stop],
    },
    step: 2,
  },
  {
    title: 'How big for a 1 s stall?',
    lesson: 'Every size is tried with the stall at its worst moment.',
    scenario: { ...RING, mode: 'aux', sizing: { stallUs: 1e6 } },
  },
];
