import { describe, expect, test } from 'vitest';
import { unpackFixture } from '../../support/events';
import { analyse as analyseTrace } from '../../../src/analysis/analyse';
import { readContent } from '../../support/read';
import { analyseText, begin, end, script, waitsOf, wake } from './support';

const A = 'ffff888000001000';
const HEADING = /\[(\d{3})\] +(\d+\.\d{9}): /;

/** Each event of perf script's text, without its stack. */
async function eventsOf(folder) {
  const [bytes] = Object.values(await unpackFixture(`recorded/${folder}/script-ns.txt.xz`));
  const lines = Buffer.from(bytes)
    .toString()
    .split('\n')
    .filter((line) => HEADING.test(line));
  return lines.map((line, index) => ({
    line,
    cpu: +HEADING.exec(line)[1],
    share: index / lines.length,
  }));
}

const analyse = (events) => analyseText(events.map(({ line }) => `${line}\n`).join(''));
const lastNs = ({ endNs }) => (endNs === null ? Infinity : +endNs);

describe.each([
  'perf-lock-stacks-6.12',
  'owner-kprobe-6.12',
  'perf-futex-6.12',
  'perf-mmap-lock-6.1',
])('a part of %s states nothing that the whole denies', async (folder) => {
  const events = await eventsOf(folder);
  const whole = await analyse(events);
  const wholeWaits = waitsOf(whole);

  test.each([
    ['CPUs 0 and 1', ({ cpu }) => cpu < 2],
    ['all but CPU 1', ({ cpu }) => cpu !== 1],
    ['CPU 2 stops halfway', ({ cpu, share }) => cpu !== 2 || share < 0.5],
    ['CPU 3 starts halfway', ({ cpu, share }) => cpu !== 3 || share > 0.5],
  ])('%s', async (_, isKept) => {
    const part = await analyse(events.filter(isKept));
    const waits = waitsOf(part);
    expect(waits.filter(({ outcome }) => outcome === 'ended').length).toBeGreaterThan(0);
    const denied = waits.filter((wait) => {
      const truth = wholeWaits.findLast(
        ({ tid, lock, beginNs }) =>
          tid === wait.tid && lock === wait.lock && +beginNs <= +wait.beginNs,
      );
      if (wait.outcome !== 'lost' && lastNs(wait) !== lastNs(truth)) return true;
      // A mutex's wait begins again after each wakeup, and the earlier begins may be unseen.
      if (wait.beginNs !== truth.beginNs) return wait.kind !== 'mutex';
      return wait.owner !== null && truth.owner !== null && wait.owner !== truth.owner;
    });
    expect(denied).toEqual([]);
    const faults = ({ findings }) =>
      findings.filter(({ severity }) => severity === 'fault').map(({ kind }) => kind);
    expect(faults(whole)).toEqual(expect.arrayContaining(faults(part)));
  });
});

describe('while another CPU loses events', () => {
  const withLoss = async (...events) =>
    waitsOf(
      await analyseText(
        script([0, 9, wake(8)], ...events, 'CPU:9 [LOST 5 EVENTS]', [9000, 9, wake(8)]),
      ),
    );

  test('a wait for a spinlock is seen whole, since its thread cannot move', async () => {
    expect(await withLoss([10, 1, begin(A, 'SPIN')], [20, 1, end(A)])).toMatchObject([
      { outcome: 'ended' },
    ]);
  });

  test('a wait with no end is not called open', async () => {
    expect(await withLoss([10, 1, begin(A)])).toMatchObject([{ outcome: 'lost' }]);
  });
});

test('in a recording of some tasks, the last to take a lock may have passed it on unseen', async () => {
  const text = script(
    [0, 1, begin(A)],
    [5, 2, begin(A)],
    [10, 1, end(A)],
    [20, 3, begin(A)],
    [30, 2, end(A)],
  );
  const ownerIf = async (perTask) => {
    const trace = await readContent(text);
    return waitsOf(analyseTrace({ ...trace, coverage: { gaps: [], perTask } }))[2].owner;
  };
  expect([await ownerIf(false), await ownerIf(true)]).toEqual([1, null]);
});
