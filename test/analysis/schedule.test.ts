import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { surveyThreads } from '../../src/analysis/sched/thread-stats';
import { State } from '../../src/base/thread-state';
import { summarize } from '../../src/engine/summary';
import { statsOf, noticeKinds, openSketch, statesOf } from '../support/schedule';

const sum = (list) => list.reduce((total, value) => total + value, 0);

test.each(['waking', 'wakeup'])(
  'sched_%s alone splits sleep from the wait for a CPU',
  async (verb) => {
    const analysis = await openSketch(`
    0 0 0 switch R 7
    10 0 7 switch S 8
    30 0 8 ${verb} 7
    45 0 8 switch R+ 7
    50 0 7 switch D 8`);
    expect(statesOf(analysis, 7)).toEqual([
      'running 0-10',
      'sleeping 10-30',
      'runnable 30-45',
      'running 45-50',
    ]);
    expect(statesOf(analysis, 8)).toEqual(['unknown 0-10', 'running 10-45', 'preempted 45-50']);
  },
);

test('an early waking counts only if no later one ends the sleep', async () => {
  const start = '0 0 0 switch R 7 \n 8 1 9 waking 7 \n 10 0 7 switch S 0';
  expect(statesOf(await openSketch(`${start} \n 40 0 0 switch R 7`), 7)).toEqual([
    'running 0-10',
    'runnable 10-40',
  ]);
  const cancelled = await openSketch(`${start} \n 35 1 9 waking 7 \n 40 0 0 switch R 7`);
  expect(statesOf(cancelled, 7)).toEqual(['running 0-10', 'sleeping 10-35', 'runnable 35-40']);
});

test('a sleeper is unknown from the moment that any CPU loses events', async () => {
  const analysis = await openSketch(`
    0 0 0 switch R 7
    10 0 7 switch S 0
    20 1 0 switch R 8
    lost 1
    60 1 9 switch S 0
    70 0 0 switch R 7`);
  expect(statesOf(analysis, 7)).toEqual(['running 0-10', 'sleeping 10-20', 'unknown 20-70']);
  expect(statsOf(analysis).map(({ stateNs }) => stateNs[State.Running])).toEqual([10e3, 0, 0]);
});

test('a run is not joined across a missing switch', async () => {
  const analysis = await openSketch('0 0 0 switch R 7 \n 50 0 8 switch S 0');
  expect(statesOf(analysis, 7)).toEqual(['unknown 0-50']);
  expect(noticeKinds(analysis)).toContain('missing-switches');
});

test('with skewed clocks a migrating thread keeps running', async () => {
  const analysis = await openSketch(`
    0 0 0 switch R 7
    10 1 0 switch R 7
    12 0 7 switch R+ 0
    30 1 7 switch S 0`);
  expect(statesOf(analysis, 7)).toEqual(['running 0-10', 'running 10-30']);
  expect(noticeKinds(analysis)).toContain('clock-skew');
});

describe('no wait for a CPU is invented', () => {
  test.each([
    [
      'when a second waking shows a run that was missed',
      '0 0 8 waking 7 \n 900 0 8 waking 7 \n 910 0 8 switch S 7',
      ['unknown 0-900', 'runnable 900-910'],
    ],
    [
      'from a sleep that was cancelled long before',
      '0 0 0 switch R 7 \n 1 1 9 waking 7 \n 50000 0 7 switch S 0 \n 90000 0 0 switch R 7',
      ['running 0-50000', 'sleeping 50000-90000'],
    ],
    [
      'for a frozen task',
      '0 0 7 switch R 0 \n 9000 0 0h waking 7 \n 9010 0 0 switch R 7',
      ['unknown 0-9000', 'runnable 9000-9010'],
    ],
    ['on a CPU that was not recorded', '0 0 8 waking 7 3 \n 500 0 8 switch S 0', ['unknown 0-500']],
    [
      'for a task outside a one-process recording',
      '0 0 8 waking 7 \n 500 0 8 switch S 7 \n 600 0 8 switch S 0',
      ['unknown 0-500', 'unknown 500-600'],
    ],
  ])('%s', async (_, lines, states) => {
    expect(statesOf(await openSketch(lines), 7)).toEqual(states);
  });
});

test('correct letters from a vendor 4.18 get no notice about the off-by-one fault', async () => {
  const analysis = await openSketch('0 0 0 switch R 7 \n 5 0 7 switch D 0', {
    kernel: '4.18.0-513.el8',
  });
  expect(noticeKinds(analysis)).not.toContain('state-off-by-one');
});

describe('prev_state', () => {
  const lettersOf = async (values, facts, idle = 0) => {
    const lines = values.map(
      (value, index) => `${index + 1} 0 ${index + 1} switch ${value} ${index + 2}`,
    );
    const { threads } = summarize(
      await openSketch([`0 0 0 switch ${idle} 1`, ...lines].join('\n'), facts),
    );
    return threads.flatMap(({ switchOutStates }) => Object.keys(switchOutStates));
  };

  test.each([
    ['3.10', [1, 130, 64, 1024], { kernel: '3.10.0' }, ['S', 'D|K', 'x', 'R+']],
    ['4.4', [1026, 2048], { kernel: '4.4.0' }, ['D|N', 'R+']],
    ['the index era', [3, 6, 8, 4096], { kernel: '4.14.20' }, ['T', 'Z', 'I', 'R+']],
    ['6.12', [16, 32, 64, 128, 256], { kernel: '6.12.0' }, ['X', 'Z', 'P', 'I', 'R+']],
    [
      'LTTng 2.10 on 4.15',
      [128, 258, 1026, 4096],
      { kernel: '4.15.0', lttng: { version: [2, 10, 8] } },
      ['x', 'D|K', 'D|N', 'R+'],
    ],
    ['text from the index era', ['S|D', 'D|T', 't'], {}, ['T', 'Z', 'I']],
    ['a vendor 4.14 with the fix', [1, 128, 256], { kernel: '4.14.20' }, ['S', 'I', 'R+']],
    ['an old kernel that the file does not name', [1, 64, 130], {}, ['S', 'x', 'D|K']],
  ])('is decoded for %s', async (_, values, facts, letters) => {
    expect(await lettersOf(values, facts)).toEqual(letters);
  });

  test('is shifted back where the idle task shows the off-by-one fault', async () => {
    expect(await lettersOf([1, 2, 4, 256], {}, 1)).toEqual(['R', 'S', 'D', 'I or R+']);
    expect(await lettersOf(['S', 'D', 'T'], {}, 'S')).toEqual(['R', 'S', 'D']);
  });
});

const tid = fc.constantFrom(0, 1, 2, 3);
const action = fc.oneof(
  fc.tuple(fc.constant('switch'), fc.constantFrom('R', 'R+', 'S', 'D', 'I', 'T', 'Z'), tid),
  fc.tuple(fc.constantFrom('waking', 'wakeup', 'new'), tid),
);
const event = fc.record({
  gap: fc.constantFrom(0, 1, 7, 5000),
  cpu: fc.nat(2),
  task: tid,
  action,
  loss: fc.nat(9),
});

test("whatever the events, a thread's states add up to its life, in any range", async () => {
  const property = fc.asyncProperty(
    fc.array(event, { minLength: 1, maxLength: 40 }),
    fc.nat(100),
    async (events, percent) => {
      let now = 0;
      const lines = events.map(
        (e) =>
          `${(now += e.gap)} ${e.cpu} ${e.task} ${e.action.join(' ')}${e.loss ? '' : `\nlost ${e.cpu}`}`,
      );
      const analysis = await openSketch(lines.join('\n'));
      const [{ schedule }, stats] = [analysis, statsOf(analysis)];
      const { durationNs } = schedule.trace;
      const cutNs = Math.round((durationNs * percent) / 100);
      const halves = [
        [0, cutNs],
        [cutNs, durationNs],
      ].map(([fromNs, toNs]) => surveyThreads(schedule, { fromNs, toNs }).stats);
      for (const { index, bornNs } of schedule.threads.all) {
        const { stateNs } = stats[index];
        expect(Math.min(...stateNs)).toBeGreaterThanOrEqual(0);
        expect(sum(stateNs)).toBe(durationNs - bornNs);
        expect(
          stateNs.map((_, state) => sum(halves.map((half) => half[index].stateNs[state]))),
        ).toEqual(stateNs);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 200 });
});
