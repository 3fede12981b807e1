import fc from 'fast-check';
import { expect, test } from 'vitest';
import { outline, run, sweep } from '../../../src/engine/areas/ring';
import { withAdvice, withDrive, withWatch } from '../../../src/ui/ring/drives';
import { withMode, withOp, withSizing, withTimed } from '../../../src/ui/ring/edits';
import { EXAMPLES } from '../../../src/ui/ring/examples';
import { scenarioOf } from '../../models/ring/support';

const driven = (scenario, drive) => withDrive({ scenario, step: 0 }, drive).scenario;
const adviceOn = (sized) => sweep(sized, sized.sizing);
const stall = (who, forUs, atUs = 250_000) => ({ who, atUs, forUs });
const timed = (fields, ...stalls) =>
  scenarioOf({ ...fields, timed: { durationUs: 3e6, ...fields.timed, stalls } });

/** Size, then Apply. */
function cured(scenario) {
  const sized = driven(scenario, 'sizing');
  return withAdvice(sized, adviceOn(sized).blocks).scenario;
}

test('Apply ends the loss of any timed run, and leaves the run as it was', () => {
  const us = (max) => fc.integer({ min: 0, max });
  const who = fc.constantFrom('reader', 'interrupts');
  const runs = fc.record({
    mode: fc.constantFrom('aux', 'basic'),
    samplesPerBlock: fc.constantFrom(undefined, 4, 50),
    frequency: fc.integer({ min: 100, max: 2500 }),
    timed: fc.record({
      durationUs: fc.integer({ min: 100_000, max: 2e6 }),
      interruptDelayUs: us(20_000),
      jitterUs: fc.oneof(us(1000), us(900_000)),
      readerDelayUs: us(50_000),
      readerBlocksPerSecond: fc.option(fc.integer({ min: 5, max: 900 }), { nil: undefined }),
      stalls: fc.array(fc.record({ who, atUs: us(1e6), forUs: us(900_000) }), { maxLength: 3 }),
    }),
  });
  fc.assert(
    fc.property(runs, (fields) => {
      const after = cured(scenarioOf(fields));
      expect(after.timed).toEqual(fields.timed);
      expect(run(after)).toMatchObject({
        totals: { lost: 0, overwritten: 0 },
        timed: { disabledAtUs: null },
      });
    }),
    { seed: 19, numRuns: 25 },
  );
});

test.each(['aux', 'basic'])('Apply gives a calm %s run the stall that it was sized for', (mode) => {
  const calm = driven(withMode(EXAMPLES[0].scenario, mode), 'timed');
  const sized = withSizing(driven(calm, 'sizing'), { stallUs: 3e6 });
  const after = withAdvice(sized, adviceOn(sized).blocks).scenario;
  expect(after.timed.stalls).toEqual([stall(mode === 'aux' ? 'reader' : 'interrupts', 3e6)]);
  expect(outline(after).verdict.tone).toBe('good');
  expect(outline({ ...after, blocks: calm.blocks }).verdict.tone).toBe('bad');
});

test('Size is for the slots that Time has, and says when those are not the machine’s', () => {
  const toy = withTimed(driven(withMode(EXAMPLES[0].scenario, 'basic'), 'timed'), {
    stalls: [stall('interrupts', 500_000)],
  });
  // The stall starts at an alert, when 15 blocks of 4 are free for its 2,000 samples.
  expect(run(toy).totals).toMatchObject({ produced: 4000, lost: 1940 });
  // 500.1 ms at 4,000 Hz are 2,000 samples: 500 blocks of 4, and the one that raised the alert.
  expect(adviceOn(driven(toy, 'sizing'))).toMatchObject({
    blocks: 501,
    caveats: [expect.stringContaining('4 slots in a block, and the machine has 126')],
  });
  expect(run(cured(toy)).totals.lost).toBe(0);
  expect(cured({ ...toy, samplesPerBlock: undefined }).blocks).toBe(17);
});

test.each([
  ['aux', [stall('interrupts', 2e6)], { who: 'interrupts', stallUs: 2e6 }],
  ['aux', [stall('interrupts', 1e5), stall('reader', 3e5)], { stallUs: 3e5 }],
  ['aux', [stall('reader', 3e5, 2e5), stall('reader', 3e5, 0)], { stallUs: 5e5 }],
  ['basic', [stall('interrupts', 1e5), stall('reader', 3e5)], { who: 'interrupts', stallUs: 1e5 }],
  ['basic', [stall('reader', 3e5)], { stallUs: 3e5 }],
])('Size in %s mode starts from the worst of %j', (mode, stalls, sizing) => {
  expect(driven(timed({ mode }, ...stalls), 'sizing').sizing).toEqual(sizing);
});

test('Size keeps a typed stall until the run’s stalls change, and shares its delays', () => {
  const sized = driven(timed({ mode: 'aux' }, stall('reader', 5e5)), 'sizing');
  const typed = withSizing(sized, { stallUs: 3e6, readerDelayUs: 7 });
  const watched = withWatch(typed, adviceOn(typed).points[0]);
  expect(driven(watched, 'sizing')).toEqual(typed);
  const inTime = driven(typed, 'timed');
  const sizingAfter = (change) => driven(withTimed(inTime, change), 'sizing').sizing;
  expect(sizingAfter({ durationUs: 9e6 })).toEqual({ stallUs: 3e6, readerDelayUs: 7 });
  expect(sizingAfter({ stalls: [stall('reader', 8e5)] })).toEqual({
    stallUs: 8e5,
    readerDelayUs: 7,
  });
});

test('a reader that is too slow gets a size for this run, and the pace that it needs', () => {
  const slow = timed({ mode: 'aux', timed: { durationUs: 20e6, readerBlocksPerSecond: 100 } });
  const { verdict, caveats } = adviceOn(driven(slow, 'sizing'));
  expect(verdict).toContain('to get through the timed run');
  // 4,000 samples a second fill 210.5 blocks of 19.
  expect(caveats).toEqual([expect.stringMatching(/above 211, or a frequency below 1,900 Hz/)]);
  expect(outline(cured(slow)).verdict.tone).toBe('good');
});

test('where no size is enough, the frequency that is offered is', () => {
  const fields = { mode: 'basic', samplesPerBlock: 1, timed: { durationUs: 100e6 } };
  const sized = driven(timed(fields, stall('interrupts', 100e6, 0)), 'sizing');
  expect(adviceOn(sized)).toMatchObject({
    blocks: null,
    lowerFrequency: 2000,
    verdict: expect.stringContaining('One would at 2,000 Hz'),
  });
});

test('an applied size leaves the machine’s limit in the command', () => {
  const after = cured(timed({ mode: 'basic', maxBlocks: 20 }, stall('interrupts', 1e6)));
  expect(run(after).totals).toMatchObject({ lost: 0, blocks: 33 });
  expect(adviceOn(driven(after, 'sizing')).commands[0]).toBe('chcpumf -m 32 -x 33');
});

test.each([
  [withMode(EXAMPLES[5].scenario, 'basic'), 'A stall of the reader cannot reach this ring'],
  [timed({ mode: 'aux' }, stall('reader', 9e6, 2_999_000)), 'The run ends before a stall does'],
])('a run whose stall could do no harm is not called safe', (scenario, sentence) => {
  expect(outline(scenario).verdict).toEqual({
    tone: 'warn',
    sentence: expect.stringContaining(sentence),
  });
});

test('an op added by hand goes after the typed text', () => {
  const typed = scenarioOf({ mode: 'aux', script: [{ op: 'start' }], scriptText: 'START # mine' });
  expect(withOp(typed, { op: 'sample', count: 4 }).scriptText).toBe('START # mine\nsample 4');
});
