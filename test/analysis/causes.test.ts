import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { analyse } from '../../src/analysis/analyse';
import { detailsOf } from '../../src/analysis/causes/breakdown';
import { causes } from '../../src/analysis/causes/feature';
import { causeOfKey, CAUSES } from '../../src/base/causes';
import { summarize } from '../../src/engine/summary';
import { timeBudget } from '../../src/engine/time-budget';
import { reasonsIn } from '../../src/engine/trace-queries/slices';
import { OTHER_EVENT } from '../../src/trace/event-kinds';
import { textOf } from '../formats/tracepoint/inspect';
import { traceOf, bundle, event } from '../formats/perfetto/write-perfetto';
import { analyseFiles, eventsOf, readFiles } from '../support/events';
import { fixturePath, samplePath } from '../support/read';
import { openPaths, openSketch, threadOf } from '../support/schedule';
import { openShop, referenceOf } from '../support/shop';

const total = (amounts) => Object.values(amounts).reduce((sum, ns) => sum + ns, 0);
const budgetOf = (analysis) => timeBudget(analysis, analysis.scopeOf({}));
const causesOf = (analysis, name) =>
  budgetOf(analysis).threads.find(({ comm, tid }) => comm === name || tid === name).causesNs;
const lifeOf = (analysis, name) => ({
  thread: threadOf(analysis, name).index,
  ...analysis.scopeOf({}).range,
});
const labelsOf = (analysis, name, cause) =>
  detailsOf(analysis.resultOf(causes), [lifeOf(analysis, name)], causeOfKey(cause)).map(
    ({ label }) => label,
  );
const openRecorded = (name) => openPaths(fixturePath(`recorded/${name}`));

describe.each([
  ['perf.data', 'causes-perf', () => openShop('causes-perf')],
  [
    'its text',
    'causes-perf',
    async () => analyseFiles({ text: await textOf('causes-perf/script-ns.txt.xz') }),
  ],
  ['scheduler events alone', 'causes-plain', () => openShop('causes-plain')],
])('in %s', async (_, name, open) => {
  const [analysis, reference] = [await open(), referenceOf(name)];
  const { threads, disks } = budgetOf(analysis);

  test('each thread waits most for what it was written to wait for', () => {
    const mainWaits = Object.entries(reference.mainCause).map(([tid, planted]) => {
      // Emulation makes waits for a CPU long.
      const ignored = ['running', 'interrupts', ...(planted === 'cpu-wait' ? [] : ['cpu-wait'])];
      const waits = Object.entries(causesOf(analysis, Number(tid))).filter(
        ([cause]) => !ignored.includes(cause),
      );
      return [tid, waits.sort((a, b) => b[1] - a[1])[0][0]];
    });
    expect(Object.fromEntries(mainWaits)).toEqual(reference.mainCause);
  });

  test("a thread's causes add up to its life, and throttling to the kernel's own figure", () => {
    const lives = summarize(analysis).threads.map(({ stateNs }) => total(stateNs) - stateNs.dead);
    expect(threads.map(({ causesNs }) => total(causesNs))).toEqual(lives);
    expect(
      total(threads.map(({ causesNs }) => causesNs.throttled ?? 0)) / reference.throttledNs,
    ).toBeCloseTo(1, 1.7);
  });

  test("calls and block requests are those in perf's text", () => {
    const calls = Object.fromEntries(threads.map(({ tid, syscalls }) => [tid, syscalls]));
    expect(calls).toMatchObject(reference.syscalls ?? {});
    expect(disks).toMatchObject(reference.disk ? [reference.disk] : []);
  });
});

test('details name the call, device, owner, rival and cgroup, and add up to their cause', async () => {
  const analysis = await openShop('causes-perf');
  expect(labelsOf(analysis, 'mapper', 'disk')[0]).toMatch(
    /^in a page fault, blocked in \w+, on 254,0, woken by virtio2-req/,
  );
  expect(labelsOf(analysis, 'seeker', 'lock')[0]).toMatch(
    /^on futex 0x\w+, held by holder\[286\] \(inferred\)$/,
  );
  expect(labelsOf(analysis, 'reader', 'thread')[0]).toBe(
    'in read, blocked in pipe_read, woken by feeder[283]',
  );
  expect(labelsOf(analysis, 288, 'cpu-wait')[0]).toBe('behind rival[289]');
  expect(labelsOf(analysis, 'batch', 'throttled')).toEqual(['by the quota of cgroup /capped']);
  expect(labelsOf(analysis, 'batch', 'running')[0]).toBe('in burn_cpu');
  const all = analysis.resultOf(causes);
  const lives = analysis.threads.map(({ index }) => ({
    thread: index,
    ...analysis.scopeOf({}).range,
  }));
  const added = CAUSES.map((cause) =>
    Math.round(total(detailsOf(all, lives, cause).map(({ ns }) => ns))),
  );
  expect(added).toEqual(all.totalsOf(lives));
});

describe('throttling', () => {
  const throttledNsIn = (name) =>
    1000 * /throttled_usec (\d+)/.exec(fs.readFileSync(fixturePath(`recorded/${name}`), 'utf8'))[1];

  test('replaces the finding that blames an idle CPU', async () => {
    const { findings } = await openShop('causes-plain');
    expect(findings[0]).toMatchObject({
      kind: 'throttled',
      message: expect.stringMatching(/^batch\[327\] was throttled/),
    });
    expect(
      findings.filter(
        ({ kind, message }) => kind !== 'throttled' && /^batch.*(preempted|runnable)/.test(message),
      ),
    ).toEqual([]);
  });

  test("on a busy CPU is the kernel's throttled_usec, by the recipe's probes", async () => {
    const analysis = await openRecorded('throttle-busy/perf.data.xz');
    const ns = throttledNsIn('throttle-busy/cpu.stat.after');
    for (const name of ['capped-0', 'capped-1'])
      expect(causesOf(analysis, name).throttled / ns).toBeCloseTo(1, 1.5);
    expect(causesOf(analysis, 'hog').throttled).toBeUndefined();
  });

  test("of threads that are woken while throttled is near the kernel's throttled_usec", async () => {
    const { threads } = budgetOf(await openShop('serve-quota'));
    const ns = total(threads.map(({ causesNs }) => causesNs.throttled ?? 0));
    expect(Math.abs(ns / throttledNsIn('serve-quota/cpu.stat') - 1)).toBeLessThan(0.02);
  });

  test('names the real-time limit', async () => {
    expect(
      labelsOf(await openRecorded('throttle-rt-6.1/perf.data.xz'), 'fifo-spinner', 'throttled'),
    ).toEqual(['by the real-time limit']);
  });

  test.each([
    'perf-futex-6.12.perf.data.xz',
    'perf-sched-6.12.perf.data.xz',
    'race-5.10.trace.dat.xz',
  ])('is not found in %s, which had no quota', async (name) => {
    expect((await openPaths(samplePath(name))).resultOf(causes).throttles.size).toBe(0);
  });

  test('is not claimed for a thread that may have moved away and back unseen', async () => {
    const analysis = await openSketch(`
      0 0 7 switch R+ 8
      3000 0 8 switch S 0
      9000 0 0 switch R 7
      9100 0 7 switch S 0`);
    expect(causesOf(analysis, 7)).toEqual({ running: 100e3, 'cpu-wait': 9e6 });
  });
});

test('futex calls in raw_syscalls give the waits and owners of their own events', async () => {
  const both = await openRecorded('raw-futex/perf.data.xz');
  const { trace } = both.schedule;
  const rawOnly = analyse({
    ...trace,
    types: trace.types.map((type) =>
      type.name.endsWith('_futex') ? { ...type, kind: OTHER_EVENT } : type,
    ),
  });
  const counts = (analysis) =>
    summarize(analysis).locks.map(({ lock, kind, contended }) => [lock, kind, contended]);
  expect(counts(rawOnly)).toEqual(counts(both));
  expect(counts(both)[0][2]).toBeGreaterThan(100);
});

describe('a sleep', () => {
  const reasonOf = async (middle) => {
    const analysis = await openSketch(
      `0 1 9 switch R+ 8\n${middle}\n900 0 0 switch R 7\n950 0 7 switch S 0`,
      { arch: 'aarch64' },
    );
    const [{ cause, evidence }] = reasonsIn({
      thread: threadOf(analysis, 7).index,
      fromNs: 100e3,
      toNs: 101e3,
    });
    return `${Object.keys(causesOf(analysis, 7)).find((key) => causeOfKey(key) === cause)}: ${evidence}`;
  };
  const call = (number, result) => [
    `1 0 7 sys_enter: NR ${number} (3, 0, 0, 0, 0, 0)`,
    `910 0 7 sys_exit: NR ${number} = ${result}`,
  ];
  const sleep = (state, ...rest) => [`10 0 7 switch ${state} 0`, ...rest].join('\n');

  test.each([
    ['unknown: ', sleep('S')],
    ['thread: woken by t8[8]', sleep('S', '800 1 8 waking 7')],
    ['other: woken by an interrupt', sleep('S', '800 1 8h waking 7')],
    ['other: a kernel thread with no work', sleep('I', '800 1 8 waking 7')],
    ['disk: in fsync, woken by t8[8]', sleep('D', '800 1 8 waking 7', ...call(82, 0))],
    ['timer: in ppoll', sleep('S', '800 1 8h waking 7', ...call(73, 0))],
    ['other: in ppoll, woken by an interrupt', sleep('S', '800 1 8h waking 7', ...call(73, 1))],
    ['thread: in nanosleep, woken by t8[8]', sleep('S', '800 1 8 waking 7', ...call(101, -4))],
    [
      'disk: blocked in wait_on_page_bit',
      sleep(
        'D',
        '799 1 8h sched_blocked_reason: pid=7 iowait=1 caller=wait_on_page_bit+0x8/0x10',
        '800 1 8h waking 7',
      ),
    ],
    [
      'network: woken by softirq NET_RX',
      sleep(
        'S',
        '790 1 8s softirq_entry: vec=3 [action=NET_RX]',
        '800 1 8s waking 7',
        '810 1 8s softirq_exit: vec=3 [action=NET_RX]',
      ),
    ],
    [
      'disk: on 8,16 for 785 µs, woken by ahci',
      sleep(
        'D',
        '5 0 7 block_rq_issue: 8,16 R 4096 () 64 + 8 [t7]',
        '780 1 8h irq_handler_entry: irq=9 name=ahci',
        '790 1 8h block_rq_complete: 8,16 R () 64 + 8 [0]',
        '800 1 8h waking 7',
        '810 1 8h irq_handler_exit: irq=9 ret=handled',
      ),
    ],
    [
      'other: woken by an interrupt',
      sleep(
        'S',
        '20 1 8h hrtimer_expire_entry: hrtimer=00000000a1b2c3d4 function=tick now=1',
        '21 1 8h hrtimer_expire_exit: hrtimer=00000000a1b2c3d4',
        '790 1 8h block_rq_complete: 8,16 R () 64 + 8 [0]',
        '800 1 8h waking 7',
      ),
    ],
    [
      'other: in work flush_log, woken by an interrupt',
      sleep(
        'D',
        '2 0 7 workqueue_execute_start: work struct 00000000a1b2c3d4: function flush_log',
        '800 1 8h waking 7',
      ),
    ],
  ])('is "%s"', async (expected, lines) => {
    expect(await reasonOf(lines)).toBe(expected);
  });
});

test("Perfetto's interned kernel symbols name a blocked function", async () => {
  const symbols = [
    12,
    [
      [
        26,
        [
          [1, 2],
          [2, 'worker_thread'],
        ],
      ],
    ],
  ];
  const trace = await readFiles({
    trace: traceOf([
      ...bundle(
        0,
        event(1000, 7, 18, [
          [1, 9],
          [2, 2],
          [3, 0],
        ]),
      ),
      symbols,
    ]),
  });
  expect(eventsOf(trace)).toMatchObject([
    { name: 'sched_blocked_reason', fields: { caller: 'worker_thread' } },
  ]);
});
