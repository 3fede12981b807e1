import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyOp } from '../../../src/models/ring/ops';
import { createRing } from '../../../src/models/ring/ring';
import { resolveSetup } from '../../../src/models/ring/setup';
import { runRing, scenarioOf } from './support';

const size = (fields, sizing) => runRing({ ...fields, sizing }).sizing;

/**
 * A second clock, which shares nothing with the sweep's: one sample a tick, and no delays.
 * Returns the samples missing by the end of the stall, or null if the stall did no harm.
 */
function stepSampleBySample(fields, who, from, length, ticks) {
  const ring = createRing(resolveSetup(scenarioOf({ ...fields, script: [] })));
  let served = 0;
  let missed = 0;
  applyOp(ring, { op: 'start' });
  for (let tick = 1; tick <= ticks; tick++) {
    const stalled = tick >= from && tick < from + length;
    if (applyOp(ring, { op: 'sample', count: 1 }) === 'ignored' && tick <= from + length) missed++;
    if (!stalled || who !== 'interrupts') applyOp(ring, { op: 'interrupt' });
    if ((!stalled || who !== 'reader') && ring.counts.wakeups > served) {
      served = ring.counts.wakeups;
      applyOp(ring, { op: 'read' });
    }
  }
  return ring.counts.lost > 0 || !ring.running ? ring.counts.lost + missed : null;
}

const TOY = {
  frequency: 1000,
  samplesPerBlock: 2,
  minBlocks: 4,
  machine: { cpuSpeed: 5200, minInterval: 20_800, maxInterval: 1e9, diagnosticBytes: 32 },
};

test.each([
  ['aux', 'reader', 9],
  ['aux', 'reader', 14],
  ['aux', 'interrupts', 7],
  ['aux', 'interrupts', 20],
  ['basic', 'interrupts', 25],
])('the %s sweep finds the worst of all stalls of %s for %i samples', (mode, who, length) => {
  const sizing = { who, stallUs: 1000 * length, interruptDelayUs: 0, readerDelayUs: 0 };
  const { points } = size({ ...TOY, mode, blocks: 8 }, sizing);
  expect(new Set(points.map(({ safe }) => safe))).toEqual(new Set([false, true]));
  for (const { blocks, safe, lost } of points) {
    const fields = { ...TOY, mode, blocks, maxBlocks: blocks };
    const lap = 2 * blocks;
    const harms = Array.from({ length: 5 * lap }, (_, index) =>
      stepSampleBySample(fields, who, index + 1, length, index + length + 2 * lap),
    ).filter((harm) => harm !== null);
    expect({ blocks, safe, lost }).toEqual({
      blocks,
      safe: harms.length === 0,
      lost: Math.max(0, ...harms),
    });
  }
});

/** The least free space at a wakeup over the whole cycle of a calm run, from the marks alone. */
function tightestWakeup(blocks) {
  const seen = new Set();
  let [sinceWakeup, unread, batch, least] = [0, 0, blocks / 2, blocks];
  while (seen.size < seen.add([sinceWakeup, unread, batch].join()).size) {
    sinceWakeup += batch;
    unread += batch;
    batch = (blocks - unread) >> 1;
    if (sinceWakeup < blocks / 2) continue;
    least = Math.min(least, blocks - unread);
    sinceWakeup %= blocks / 2;
    unread = 0;
  }
  return least;
}

test.each([128, 4096])('%i blocks last as long as at the tightest moment of all', (blocks) => {
  // At 1,000 Hz a block of 19 lasts 19 ms.
  const limitUs = tightestWakeup(blocks) * 19_000;
  const advised = (stallUs) =>
    size({ mode: 'aux', frequency: 1000 }, { stallUs, interruptDelayUs: 0, readerDelayUs: 0 })
      .blocks;
  expect([advised(limitUs - 1), advised(limitUs)]).toEqual([blocks, 2 * blocks]);
});

test('no shorter stall, at any moment, harms the size that is advised', () => {
  const cases = fc.record({
    kind: fc.constantFrom(['aux', 'reader'], ['aux', 'interrupts'], ['basic', 'interrupts']),
    frequency: fc.integer({ min: 500, max: 20_000 }),
    stallUs: fc.integer({ min: 1000, max: 400_000 }),
    trials: fc.array(fc.tuple(fc.nat(5e6), fc.integer({ min: 80, max: 100 })), { minLength: 8 }),
  });
  fc.assert(
    fc.property(cases, ({ kind: [mode, who], frequency, stallUs, trials }) => {
      const { blocks } = size({ mode, frequency }, { who, stallUs });
      for (const [atUs, percent] of trials) {
        const stalls = [{ who, atUs, forUs: Math.floor((stallUs * percent) / 100) }];
        const run = runRing({ mode, frequency, blocks, timed: { durationUs: 8e6, stalls } });
        expect([run.totals.lost, run.timed.disabledAtUs]).toEqual([0, null]);
      }
    }),
    { seed: 390, numRuns: 12 },
  );
});

test('each point’s timed run shows what the point says', () => {
  for (const { blocks, timed, disabled } of size({ mode: 'aux' }, { stallUs: 1e6 }).points) {
    expect(runRing({ mode: 'aux', blocks, timed }).timed.disabledAtUs !== null).toBe(disabled);
  }
});

test('basic mode needs one block more than the stall fills', () => {
  // 20,000 Hz for 500 ms and the usual 100 µs are 10,002 samples: 80 blocks of 126.
  const sizing = size({ mode: 'basic', frequency: 20_000 }, { stallUs: 500_000 });
  expect(sizing.blocks).toBe(81);
  expect(sizing.commands).toEqual(['chcpumf -m 79', 'perf record -e rb0000 -F 20000']);
  expect(sizing.warnings).toEqual([expect.stringMatching(/throttles/)]);
  expect(
    runRing({ mode: 'basic', frequency: 20_000, minBlocks: 79, script: [] }).setup.blocks,
  ).toBe(81);
});

test('never advises less than the driver takes', () => {
  expect(size({ mode: 'aux' }, { stallUs: 0 }).commands).toEqual([
    'perf record -m ,128 -e rbd000 -F 4000',
  ]);
  expect(size({ mode: 'basic', period: 1e6 }, { stallUs: 0 }).commands).toEqual([
    'chcpumf -m 2',
    'perf record -e rb0000 -c 1000000',
  ]);
});

test('raises the driver’s limit when the size is above it', () => {
  const aux = size({ mode: 'aux', maxBlocks: 100 }, { stallUs: 1e6 });
  expect(aux.commands).toEqual(['chcpumf -x 171', 'perf record -m ,1024 -e rbd000 -F 4000']);
  const basic = size({ mode: 'basic', maxBlocks: 20 }, { stallUs: 1e6 });
  expect(basic.commands[0]).toBe('chcpumf -m 32 -x 33');
});

test('says so when no size is enough, or the stall cannot matter', () => {
  const hopeless = size({ mode: 'aux', minBlocks: 40_000 }, { stallUs: 600e6 });
  expect(hopeless).toMatchObject({ blocks: null, commands: [] });
  expect(() => size({ mode: 'basic' }, { who: 'reader', stallUs: 1 })).toThrow(/no reader/);
});
