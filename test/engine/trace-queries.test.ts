import { describe, expect, test } from 'vitest';
import { surveyThreads } from '../../src/analysis/sched/thread-stats';
import { State, STATE_COUNT, STATE_KEYS } from '../../src/base/thread-state';
import { formatDuration } from '../../src/base/units';
import { eventIndexOfSlice, eventPage, eventsCsv } from '../../src/engine/trace-queries/events';
import { identityOf } from '../../src/engine/trace-queries/identity';
import { neighbourOf, pointAt } from '../../src/engine/trace-queries/pointer';
import { longestWaitsOf, pathOf, sliceDetails } from '../../src/engine/trace-queries/slices';
import { latencyHistogram } from '../../src/engine/trace-queries/statistics';
import { trackPictures } from '../../src/engine/trace-queries/tracks';
import { fixturePath, memoryFile, samplePath } from '../support/read';
import { openPaths, openSketch, threadOf } from '../support/schedule';

const openSample = () => openPaths(samplePath('perf-sched-6.12.perf.data.xz'));

describe('on a real recording', () => {
  test("a thread's waits are perf's, and an interrupt is told from the thread under it", async () => {
    const analysis = await openSample();
    const waits = longestWaitsOf(threadOf(analysis, 'rt-high').index, null);
    // perf sched timehist gives these as 343.141 ms and 31.433 ms.
    const byLength = new Map(waits.map((wait) => [Math.floor(wait.waitNs / 1000), wait]));
    expect(byLength.get(31_433).wokenBy).toBe('rt-low[197]');
    expect(byLength.get(343_141).wokenBy).toContain('interrupt');
    // Its "sch delay" there is 0.106 ms.
    expect(Math.floor(byLength.get(31_433).parts.runnableNs / 1000)).toBe(106);
  });

  test('a sleep that outlasts the trace is open, and leads to the switch that began it', async () => {
    const { index, tid } = threadOf(await openSample(), 'kworker/0:0');
    const [open, ...others] = longestWaitsOf(index, null).filter(({ isOpen }) => isOpen);
    expect(others).toEqual([]);
    const at = eventIndexOfSlice({}, index, (open.fromNs + open.toNs) / 2);
    const [line] = eventPage({}, at, 1, 0).lines;
    expect(line).toMatchObject({ name: 'sched_switch', tid, ns: open.fromNs });
  });

  test('each mixed column holds the time in each state that a plain sum gives', async () => {
    const analysis = await openSample();
    const { index } = threadOf(analysis, 'ping ==> pong');
    const stepNs = 2 ** 25;
    const { main } = trackPictures(`t${index}`, -stepNs, stepNs, 110).tracks.get(`t${index}`);
    expect(main.mixedColumns.length).toBeGreaterThan(30);
    for (const [at, column] of main.mixedColumns.entries()) {
      const range = { fromNs: (column - 1) * stepNs, toNs: column * stepNs };
      const { stateNs } = surveyThreads(analysis.schedule, range).stats[index];
      const shares = [...main.shares.subarray(at * STATE_COUNT, (at + 1) * STATE_COUNT)];
      expect(shares).toEqual(stateNs.map((ns) => Math.ceil((255 * ns) / stepNs)));
    }
  });

  test('percentiles and the histogram agree with a sort of the waits', async () => {
    const analysis = await openSample();
    const { index } = threadOf(analysis, 'pool-1-thread-2');
    const { states } = analysis.schedule;
    const waits = [];
    for (let slice = states.first[index]; slice < states.end[index]; slice++) {
      if (states.value[slice] === State.Runnable)
        waits.push(states.endNs(index, slice) - states.startNs(slice));
    }
    waits.sort((a, b) => a - b);
    const rank = (share) => waits[Math.ceil(share * waits.length) - 1];
    expect(analysis.stats[index].latency).toEqual({
      count: waits.length,
      p50Ns: rank(0.5),
      p99Ns: rank(0.99),
      maxNs: rank(1),
    });
    const buckets = latencyHistogram(index, null);
    const within = ({ floorNs }) => waits.filter((ns) => ns >= floorNs && ns < 2 * floorNs).length;
    expect(buckets.map(({ count }) => count)).toEqual(buckets.map(within));
    expect(formatDuration(buckets.at(-1).worst.toNs - buckets.at(-1).worst.fromNs)).toBe(
      formatDuration(rank(1)),
    );
  });

  test('a wait shows both stacks, named from kallsyms', async () => {
    const folder = fixturePath('recorded/perf-lock-stacks-6.12');
    const analysis = await openPaths(`${folder}/perf.data.xz`, `${folder}/kallsyms.xz`);
    const { thread, fromNs, toNs } = analysis.schedule.threads.all
      .flatMap(({ index }) => longestWaitsOf(index, null))
      .find(({ state, wokenBy }) => state === State.Uninterruptible && wokenBy?.includes('['));
    const { stack, waker } = sliceDetails(thread, (fromNs + toNs) / 2);
    expect(stack.join()).toContain('__schedule+0x');
    expect(waker.stack.join()).toContain('try_to_wake_up+0x');
  });
});

const CHAIN = `
  0 0 7 switch S 0
  0 1 8 switch D 9
  40 1 9h waking 8
  50 1 9 switch R+ 8
  80 1 8 waking 7
  100 0 0 switch R 7
  110 0 7 switch S 0`;

test('the critical path follows wakers back, and stops at an interrupt', async () => {
  const analysis = await openSketch(CHAIN);
  const { segments, shares } = pathOf(threadOf(analysis, 7).index, 105e3);
  const tidOf = (thread) => analysis.schedule.threads.all[thread].tid;
  expect(
    segments.map(
      ({ thread, state, toNs }) => `${tidOf(thread)} ${STATE_KEYS[state]} ${toNs / 1000}`,
    ),
  ).toEqual(['8 uninterruptible 40', '8 runnable 50', '8 running 80', '7 runnable 100']);
  expect(shares.map(({ thread, ns }) => [tidOf(thread), ns])).toEqual([
    [8, 80e3],
    [7, 20e3],
  ]);
});

test('a slice gives its state as recorded, its rivals and its neighbours', async () => {
  const analysis = await openSketch(CHAIN);
  const [sleeper, rival] = [8, 9].map((tid) => threadOf(analysis, tid).index);
  expect(sliceDetails(sleeper, 45e3)).toMatchObject({
    state: State.Runnable,
    priority: 120,
    prevState: { letters: 'D' },
    waker: { source: 'hardirq', thread: undefined, interrupted: rival },
    rivals: { top: [{ cpu: 1, thread: rival, ns: 10e3 }] },
  });
  expect(neighbourOf(sleeper, 45e3, -1)).toMatchObject({ fromNs: 0, toNs: 40e3 });
  expect(neighbourOf(sleeper, 20e3, -1)).toBeUndefined();
});

test('interrupts and markers show under the pointer', async () => {
  const analysis = await openSketch(`
    0 0 0 switch R 7
    10 0 7 tracing_mark_write: B|7|draw frame
    20 0 7h irq_handler_entry: irq=24 name=eth0
    25 0 7h irq_handler_exit: irq=24 ret=handled
    26 0 7s softirq_entry: vec=3 [action=NET_RX]
    30 0 7s softirq_exit: vec=3 [action=NET_RX]
    40 0 7 tracing_mark_write: E|7
    50 0 7 tracing_mark_write: cache miss
    60 0 7 switch S 0`);
  const notesAt = (track, micros) => pointAt(track, micros * 1000, 500).notes;
  expect(notesAt('c0', 22)).toEqual(['In irq 24 eth0 for 5.00 µs']);
  expect(notesAt('c0', 27)).toEqual(['In softirq NET_RX for 4.00 µs']);
  expect(notesAt('t0', 15)).toContain('In span draw frame (30.0 µs)');
  expect(notesAt('t0', 50)).toContain('Mark: cache miss');
  expect(analysis.notices.map(({ kind }) => kind)).not.toContain('no-interrupts');
});

test('events are filtered by name, CPU, thread, text and range', async () => {
  const analysis = await openSketch(CHAIN);
  const timesOf = (filter) => eventPage(filter, 0, 100, 0).lines.map(({ ns }) => ns / 1000);
  expect(timesOf({ name: 'sched_waking' })).toEqual([40, 80]);
  expect(timesOf({ cpu: 0 })).toEqual([0, 100, 110]);
  expect(timesOf({ thread: threadOf(analysis, 7).index })).toEqual([0, 80, 100, 110]);
  expect(timesOf({ text: 'PREV_STATE=d' })).toEqual([0]);
  expect(timesOf({ range: { fromNs: 40e3, toNs: 80e3 } })).toEqual([40, 50, 80]);
  expect(eventsCsv({ name: 'sched_waking' })[1].slice(0, 6)).toEqual([
    '100.000040000',
    1,
    9,
    't9',
    'hardirq',
    'sched_waking',
  ]);
});

test('a short text travels in its link, and a binary file as its FNV-1a hash', () => {
  expect(identityOf([memoryFile('a\n', 'dir/t.txt')])).toEqual({
    type: 'text',
    name: 't.txt',
    text: 'a\n',
  });
  // From the reference test vectors of FNV.
  expect(identityOf([memoryFile('foobar\0')])).toMatchObject({
    type: 'file',
    size: 7,
    fingerprint: '0c1c9eb8',
  });
});
