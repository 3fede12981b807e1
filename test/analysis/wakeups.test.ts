import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { isWakeupWait } from '../../src/analysis/sched/state-scan';
import { State } from '../../src/base/thread-state';
import { formatTimestamp } from '../../src/base/units';
import { unpackFixture } from '../support/events';
import { fixturePath, samplePath } from '../support/read';
import { openPaths, openSketch, statesOf } from '../support/schedule';

function* slicesOf({ states, threads }) {
  for (const thread of threads.all) {
    for (let slice = states.first[thread.index]; slice < states.end[thread.index]; slice++)
      yield [thread, slice];
  }
}

/** `perf sched timehist` prints a run's delay on the line of the switch that ends it. */
async function timehistDelays(folder) {
  const [bytes] = Object.values(await unpackFixture(`recorded/${folder}/timehist.txt.xz`));
  const rows = new TextDecoder()
    .decode(bytes)
    .matchAll(/^ *(\S+) \[\d+\] .*\[(\d+)(?:\/\d+)?\] +[\d.]+ +([\d.]+) +[\d.]+ /gm);
  return new Map(
    Array.from(rows, ([, time, tid, delay]) => [`${tid} ${time}`, Math.round(delay * 1000)]),
  );
}

test.each([
  ['perf-sched-6.12', samplePath('perf-sched-6.12.perf.data.xz')],
  ['perf-sched-s390x-6.1', fixturePath('recorded/perf-sched-s390x-6.1/perf.data.xz')],
])('%s: wakeup delays are those of perf sched timehist', async (folder, path) => {
  const { schedule } = await openPaths(path);
  const { states, trace, earlyWakers } = schedule;
  const ours = new Map();
  for (const [thread, slice] of slicesOf(schedule)) {
    if (!isWakeupWait(schedule.states, thread.index, slice)) continue;
    // perf ignores sched_wakeup_new, and forgets a waking that came before the switch out.
    const { name } = trace.types[trace.events.type[states.row[slice]]];
    if (name !== 'sched_waking' || earlyWakers.has(states.row[slice])) continue;
    const key = `${thread.tid} ${formatTimestamp(trace.baseNs, states.endNs(thread.index, slice + 1), 6)}`;
    ours.set(key, Math.floor((states.startNs(slice + 1) - states.startNs(slice)) / 1000));
  }
  const theirs = [...(await timehistDelays(folder))].filter(([, delay]) => delay > 0);
  const shared = theirs.filter(([key]) => ours.has(key));
  expect(shared.length / theirs.length).toBeGreaterThan(0.97);
  expect(shared.length).toBeGreaterThan(2000);
  expect(shared.filter(([key, delay]) => ours.get(key) !== delay)).toEqual([]);
});

describe('sleeps recorded as R', () => {
  test("are exactly those that the kernel's dequeues show", async () => {
    const { schedule, findings } = await openPaths(samplePath('race-5.10.trace.dat.xz'));
    const { states, trace } = schedule;
    const found = [...slicesOf(schedule)]
      .filter(([, slice]) => states.value[slice] === State.Misreported)
      .map(
        ([thread, slice]) =>
          `${trace.baseNs + BigInt(states.startNs(slice))}\t${trace.events.cpu[states.row[slice]]}\t${thread.tid}`,
      );
    const truth = fs
      .readFileSync(fixturePath('recorded/race-5.10/misreported.tsv'), 'utf8')
      .trim()
      .split('\n')
      .slice(1);
    expect(truth).toHaveLength(187);
    expect(new Set(found)).toEqual(new Set(truth));
    expect(findings[0].kind).toBe('misreported-sleep');
  });

  const race = (state = 'R', between = '') =>
    `0 0 0 switch R 7 \n 8 1 9 waking 7 \n 10 0 7 switch ${state} 0 \n ${between} 15 1 9 wakeup 7 \n 20 0 0 switch R 7`;

  test('are kept out of runnable time', async () => {
    const analysis = await openSketch(race(), { kernel: '5.15.0' });
    expect(statesOf(analysis, 7)).toEqual(['running 0-10', 'misreported 10-15', 'runnable 15-20']);
  });

  test.each([
    ['on a kernel with the fix', race(), { kernel: '6.1.0' }],
    ['on RHEL 9 with the backport', race(), { kernel: '5.14.0-284.11.1.el9_2.x86_64' }],
    ['after a preemption', race('R+'), { kernel: '5.15.0' }],
    ['across lost events', race('R', 'lost 1\n'), { kernel: '5.15.0' }],
    ['in text that has lost the plus', race(), { pluginStates: true }],
  ])('are not claimed %s', async (_, lines, facts) => {
    expect((await openSketch(lines, facts)).schedule.misreportedSleeps).toBe(0);
  });
});
