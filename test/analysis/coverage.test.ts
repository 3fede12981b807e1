import { group } from 'd3';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse';
import { locks } from '../../src/analysis/locks/feature';
import { State } from '../../src/base/thread-state';
import { unpackFixture } from '../support/events';
import { fixturePath, readContent, readPaths } from '../support/read';
import { statsOf, noticeKinds, openSketch, sketch, statesOf, threadOf } from '../support/schedule';

const NOT_OFF_CPU = [State.Running, State.Unknown, State.Dead];

/** Every sleep and wait that has both its ends, on the recording's own clock. */
function waitsOf({ schedule: { states, threads, trace } }) {
  return threads.all.flatMap(({ index, tid }) => {
    const waits = [];
    for (let slice = states.first[index]; slice < states.end[index] - 1; slice++) {
      if (NOT_OFF_CPU.includes(states.value[slice]) || states.value[slice + 1] === State.Unknown)
        continue;
      const [from, to] = [slice, slice + 1].map((at) => Number(trace.baseNs) + states.startNs(at));
      waits.push({ tid, from, to });
    }
    return waits;
  });
}

async function fullText(name) {
  const [bytes] = Object.values(await unpackFixture(`recorded/${name}/full.txt.xz`));
  return new TextDecoder().decode(bytes);
}
const coverageNotice = ({ notices }) => notices.find(({ kind }) => kind === 'partial-coverage');

test.each([
  ['partial-cpus/perf.data.xz', /^CPUs 2-3 are not covered: .*without -C/],
  [
    'partial-overwrite/perf.data.xz',
    /^CPUs 0,2-3 are not covered for up to the first 444 ms.* -m /,
  ],
  [
    'partial-full-buffer/trace.dat.xz',
    /^CPUs 0,2-3 are not covered for up to the last 751 ms.*buffer_size_kb/,
  ],
])('%s has only the long waits that the full recording around it has', async (file, message) => {
  const partial = analyse(await readPaths([fixturePath(`recorded/${file}`)]));
  const truth = waitsOf(analyse(await readContent(await fullText(file.split('/')[0]))));
  // Each recorder reads the clock for itself, in an emulator.
  const isTrue = ({ tid, from, to }) =>
    truth.some(
      (wait) =>
        wait.tid === tid && Math.min(wait.to, to) - Math.max(wait.from, from) > 0.8 * (to - from),
    );
  const long = waitsOf(partial).filter(({ from, to }) => to - from > 10e6);
  expect(long.length).toBeGreaterThan(50);
  expect(long.filter((wait) => !isTrue(wait))).toEqual([]);
  expect(coverageNotice(partial).message).toMatch(message);
});

describe('text that does not say what it lacks', () => {
  const cpuOf = (line) => /\[00(\d)\] +\d+\.\d{9}/.exec(line)?.[1];
  const lateHalf = (lines, index) => index > lines.length / 2;

  test.each([
    ['one CPU', (line) => cpuOf(line) === '1', /^CPUs 0,2-3 are not covered: threads ran there/],
    ['two CPUs', (line) => cpuOf(line) < '2', /^CPUs 2-3 are not covered: /],
    ['three CPUs', (line) => cpuOf(line) !== '0', /^CPU 0 is not covered: /],
    [
      'a CPU that starts late',
      (line, index, lines) => cpuOf(line) !== '2' || lateHalf(lines, index),
      /^CPU 2 is not covered for the first/,
    ],
    [
      'a CPU that stops early',
      (line, index, lines) => cpuOf(line) !== '2' || !lateHalf(lines, index),
      /^CPU 2 is not covered for the last/,
    ],
  ])('%s: each wait is one of the full recording, to the nanosecond', async (_, keeps, message) => {
    const text = await fullText('partial-cpus');
    const full = analyse(await readContent(text));
    const partial = analyse(await readContent(text.split('\n').filter(keeps).join('\n')));
    const truth = new Set(waitsOf(full).map((wait) => JSON.stringify(wait)));
    const waits = waitsOf(partial);
    expect(waits.length).toBeGreaterThan(500);
    expect(waits.filter((wait) => !truth.has(JSON.stringify(wait)))).toEqual([]);
    expect(coverageNotice(partial).message).toMatch(message);
    expect(coverageNotice(full)).toBeUndefined();
  });
});

describe.each(['ftrace-6.12/trace', 'perf-lock-stacks-6.12/script-ns'])(
  'some CPUs of %s',
  async (name) => {
    const [bytes] = Object.values(await unpackFixture(`recorded/${name}.txt.xz`));
    const lines = new TextDecoder().decode(bytes).split('\n');
    const open = async (cpus) => {
      const pattern = RegExp(`\\[00[${cpus}]\\] +(\\S+ +)?\\d+\\.\\d{6}`);
      return analyse(await readContent(lines.filter((line) => pattern.test(line)).join('\n')));
    };
    function finishedLockWaits(analysis) {
      const { waits, schedule } = analysis.resultOf(locks).contention;
      const baseNs = Number(schedule.trace.baseNs);
      return Array.from({ length: waits.count }, (_, wait) => wait)
        .filter((wait) => waits.isFinished(wait))
        .map((wait) => `${baseNs + waits.beginNs(wait)} ${baseNs + waits.endNs(wait)}`);
    }
    const full = await open('0-3');

    test.each(['1', '2', '01', '023'])(
      '%s have only the sleeps and lock waits of all',
      async (cpus) => {
        const partial = await open(cpus);
        const [trueWaits, trueLockWaits] = [
          group(waitsOf(full), ({ tid }) => tid),
          new Set(finishedLockWaits(full)),
        ];
        const isTrue = ({ tid, from, to }) =>
          trueWaits.get(tid).some((wait) => wait.from <= from && wait.to >= to);
        expect(waitsOf(partial).length).toBeGreaterThan(100);
        expect(waitsOf(partial).filter((wait) => !isTrue(wait))).toEqual([]);
        expect(finishedLockWaits(partial).length).toBeGreaterThan(0);
        expect(finishedLockWaits(partial).filter((wait) => !trueLockWaits.has(wait))).toEqual([]);
      },
    );
  },
);

describe('beside a CPU that is not recorded', () => {
  async function open(lines) {
    const trace = await readContent(sketch(lines));
    const gap = {
      cpu: 5,
      fromNs: 0,
      toNs: trace.durationNs,
      cause: 'unselected',
      count: null,
      previousRow: -1,
      nextRow: -1,
    };
    trace.coverage.gaps = [gap];
    return analyse(trace);
  }

  test('an isolated CPU has its latencies', async () => {
    const analysis = await open(`
      0 3 7 switch S 8
      1000 3 8h waking 7 3
      31000 3 8 switch R+ 7
      31100 3 7 switch S 8`);
    expect(statesOf(analysis, 7)).toEqual([
      'sleeping 0-1000',
      'runnable 1000-31000',
      'running 31000-31100',
    ]);
    expect(statsOf(analysis)[threadOf(analysis, 7).index].latency.maxNs).toBe(30e6);
  });

  test('an isolated CPU has its latencies from sched_wakeup, without the sleep before', async () => {
    const analysis = await open(`
      0 3 7 switch S 0
      1000 3 0h wakeup 7 3
      1040 3 0 switch R 7
      1100 3 7 switch S 0`);
    expect(statesOf(analysis, 7)).toEqual([
      'unknown 0-1000',
      'runnable 1000-1040',
      'running 1040-1100',
    ]);
    expect(statsOf(analysis)[threadOf(analysis, 7).index].latency.maxNs).toBe(40e3);
  });

  test.each([
    ['a sleep whose waking is not seen', '0 3 7 switch D 8 \n 50000 3 8 switch S 7'],
    ['a sleep that only a sched_wakeup ends', '0 3 7 switch D 0 \n 50000 3 0h wakeup 7 3'],
    ['a sleep whose waking names another CPU', '0 3 7 switch D 8 \n 50000 3 8 waking 7 5'],
    [
      'a wait on a CPU that goes idle',
      '0 3 7 switch R+ 8 \n 10 3 8 switch S 0 \n 50000 3 0 switch R 7',
    ],
    [
      'a wait that comes back from it',
      '0 3 7 switch R+ 8 \n 4000 3 8 migrate 7 5 3 \n 5000 3 8 switch S 7',
    ],
    ['a wait that is sent there', '0 3 8 waking 7 3 \n 5 3 8 migrate 7 3 5 \n 5000 3 8 switch S 7'],
    [
      'a waking that came before the sleep',
      '0 3 7h waking 7 3 \n 1 3 7 switch S 8 \n 5000 3 8 switch S 7',
    ],
  ])('%s is unknown', async (_, lines) => {
    const analysis = await open(lines);
    expect(statesOf(analysis, 7).filter((slice) => !/^(unknown|running)/.test(slice))).toEqual([]);
    expect(analysis.findings).toEqual([]);
  });
});

test('switches that do not join are a gap for the threads that waited on that CPU', async () => {
  const analysis = await openSketch(
    '0 0 7 switch R+ 8 \n 50000 0 9 switch S 7 \n 50100 0 7 switch S 0',
  );
  expect(statesOf(analysis, 7)).toEqual(['unknown 0-50000', 'running 50000-50100']);
  expect(noticeKinds(analysis)).toContain('missing-switches');
});

test('a filter that starts after a wrapped buffer does leaves no gap', async () => {
  const path = fixturePath('recorded/partial-overwrite/perf.data.xz');
  expect((await readPaths([path], { filter: { fromSeconds: 0.6 } })).coverage.gaps).toEqual([]);
});

test.each([
  [{}, /^sudo trace-cmd record/],
  [{ kernel: '5.10.157-android13-4' }, /^adb shell perfetto/],
  [{ isAndroid: true }, /^adb shell perfetto/],
  [{ lttng: {} }, /lttng enable-event/],
])('advice fits the platform: %j', async (facts, command) => {
  const { notices } = await openSketch('0 0 7 switch S 8', facts);
  expect(notices.flatMap((notice) => notice.command ?? [])).toEqual([
    expect.stringMatching(command),
    expect.stringMatching(command),
  ]);
});
