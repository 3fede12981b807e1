import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runRing, scenarioOf } from './support';
import { createPlayback } from '../../../src/models/ring/playback';
import { reportTotals } from '../../../src/models/ring/report';

// At 1,000 Hz with 10 slots, a block lasts 10 ms.
const RING = { frequency: 1000, samplesPerBlock: 10, blocks: 16 };
const timedRun = (mode, timed) => runRing({ ...RING, mode, timed: { durationUs: 1e6, ...timed } });

function timesOf(op, mode, timed) {
  const { ops, timesUs } = createPlayback(scenarioOf({ ...RING, mode, timed }));
  return timesUs!.filter((_, index) => ops[index].op === op);
}

test('a calm second takes every sample that is due', () => {
  expect(timedRun('basic', {}).totals).toMatchObject({ produced: 1000, delivered: 1000, lost: 0 });
  expect(timedRun('aux', {}).timed).toEqual({ disabledAtUs: null, missed: 0 });
});

test('in basic mode the handler may be late by all blocks but one', () => {
  const lostAfter = (forUs) =>
    timedRun('basic', { stalls: [{ who: 'interrupts', atUs: 10_000, forUs }] }).totals.lost;
  expect([150_000, 150_999, 151_000, 170_000].map(lostAfter)).toEqual([0, 0, 1, 20]);
});

test('an absent reader ends the recording when the ring is full', () => {
  const { timed, totals } = timedRun('aux', { stalls: [{ who: 'reader', atUs: 0, forUs: 2e6 }] });
  expect(timed).toEqual({ disabledAtUs: 160_100, missed: 840 });
  expect(totals).toMatchObject({ produced: 160, delivered: 160, interrupts: 5, fullMessages: 1 });
});

test('the reader starts late, copies at its pace, and pauses in a stall', () => {
  const timed = { durationUs: 119_000, readerDelayUs: 2000, readerBlocksPerSecond: 1000 };
  expect(timesOf('read', 'aux', timed)[0]).toBe(80_100 + 2000 + 8000);
  const stalls = [{ who: 'reader', atUs: 85_000, forUs: 7000 }];
  expect(timesOf('read', 'aux', { ...timed, stalls })[0]).toBe(90_100 + 7000);
});

test('the ring grows at the first tick after an overflow', () => {
  const timed = { durationUs: 1e6, stalls: [{ who: 'interrupts', atUs: 0, forUs: 505_000 }] };
  expect(timesOf('tick', 'basic', timed)).toEqual([510_000]);
  expect(timedRun('basic', timed).totals.blocks).toBe(17);
});

test('jitter stays within its bound, spreads over it, and follows the seed', () => {
  const lateness = (seed) =>
    timesOf('interrupt', 'basic', { durationUs: 1e6, jitterUs: 5000, seed }).map((us) => us % 1e4);
  expect(lateness(1)).toEqual(lateness(1));
  expect(lateness(1)).not.toEqual(lateness(2));
  expect(Math.min(...lateness(1))).toSatisfy((us) => us >= 100 && us < 600);
  expect(Math.max(...lateness(1))).toSatisfy((us) => us <= 5100 && us > 4600);
});

test('the player’s replay of a timed run ends as the run does', () => {
  const stall = fc.record({
    who: fc.constantFrom('reader', 'interrupts'),
    atUs: fc.nat(1e6),
    forUs: fc.nat(300_000),
  });
  const timedRuns = fc.record({
    durationUs: fc.constant(1e6),
    jitterUs: fc.nat(50_000),
    readerBlocksPerSecond: fc.integer({ min: 80, max: 2000 }),
    stalls: fc.array(stall, { maxLength: 3 }),
  });
  fc.assert(
    fc.property(fc.constantFrom('aux', 'basic'), timedRuns, (mode, timed) => {
      const { totals, timed: ending } = timedRun(mode, timed);
      expect(reportTotals(createPlayback(scenarioOf({ ...RING, mode, timed })).final)).toEqual(
        totals,
      );
      expect(totals.produced + ending.missed).toBe(1000);
    }),
    { seed: 390, numRuns: 100 },
  );
});

test('refuses a run of too many operations', () => {
  const fields = { mode: 'basic', frequency: 1e5, samplesPerBlock: 1, timed: { durationUs: 3e9 } };
  expect(() => runRing(fields)).toThrow(/more than 1,000,000 operations/);
});
