import { expect, test } from 'vitest';
import { occupants } from '../../src/analysis/sched/cpu-usage';
import { CPU_UNKNOWN } from '../../src/base/thread-state';
import { sliceDetails } from '../../src/engine/trace-queries/slices';
import { fixturePath } from '../support/read';
import { noticeKinds, openPaths, statesOf, threadOf } from '../support/schedule';

const openCase = (name) => openPaths(fixturePath(`cases/${name}/input.txt`));
const namesOf = ({ schedule: { threads } }) => threads.all.map((thread) => threads.nameOf(thread));

test('a waking that comes before the sleep still ends it', async () => {
  const analysis = await openCase('ftrace-waking-before-sleep');
  expect(statesOf(analysis, 2101)).toEqual(
    expect.arrayContaining(['sleeping 500-506', 'runnable 506-900']),
  );
  const { waker } = sliceDetails(threadOf(analysis, 2101).index, 600e3);
  expect(waker).toMatchObject({ thread: threadOf(analysis, 2102).index, ns: 498e3 });
});

test('letters from all kernel eras get their state', async () => {
  const analysis = await openCase('ftrace-compound-states');
  expect(statesOf(analysis, 501)).toEqual(
    expect.arrayContaining(['preempted 210-1010', 'uninterruptible 1420-2300']),
  );
  expect(statesOf(analysis, 502)).toEqual(
    expect.arrayContaining(['uninterruptible 340-1400', 'dead 1900-2750']),
  );
  expect([9, 504, 505].map((tid) => statesOf(analysis, tid).at(-1))).toEqual([
    'idle 395-2750',
    'stopped 800-2750',
    'stopped 1010-2750',
  ]);
});

test('a reused tid is two threads', async () => {
  const { threads } = (await openCase('ftrace-tid-reuse')).schedule;
  const both = threads.all.filter(({ tid }) => tid === 4410);
  expect(both.map((thread) => [threads.nameOf(thread), thread.completeRunsNs])).toEqual([
    ['old-cart', 438e3],
    ['new-barge', 800e3],
  ]);
});

test.each(['report-dropped-events', 'ftrace-lost-events'])(
  "%s: the gap is nobody's",
  async (name) => {
    const analysis = await openCase(name);
    const [gap] = analysis.schedule.trace.coverage.gaps;
    expect(gap.cpu).toBe(1);
    expect(Math.round((gap.toNs - gap.fromNs) / 1e6)).toBe(48);
    expect(occupants(analysis.schedule, 1, gap)).toEqual([
      { thread: CPU_UNKNOWN, ns: gap.toNs - gap.fromNs },
    ]);
    expect(noticeKinds(analysis)).toContain('lost-events');
  },
);

test('the tgid column gives processes, and none where it is dashes', async () => {
  const analysis = await openCase('ftrace-tgid-column');
  expect([1204560, 77].map((tid) => threadOf(analysis, tid).pid)).toEqual([1204551, -1]);
});

test('no thread is named from a placeholder or an instance', async () => {
  expect(namesOf(await openCase('ftrace-unknown-names'))).not.toContain('<...>');
  expect(
    namesOf(await openCase('report-instance-prefix')).filter((name) => name.includes(': ')),
  ).toEqual([]);
  expect(threadOf(await openCase('perf-header-and-exited-thread'), -1)).toBeUndefined();
});

test('a clock with no unit is said to be a guess', async () => {
  expect(noticeKinds(await openCase('ftrace-integer-clock'))).toContain('clock-unit');
});

test('in a one-process recording the time between switch out and switch in is sleep', async () => {
  expect(statesOf(await openCase('perf-one-process'), 5150).slice(0, 3)).toEqual([
    'running 0-300',
    'sleeping 300-899900',
    'running 899900-900350',
  ]);
});
