/** The reference is the whole recording with the range selected. */
import { max, sum } from 'd3';
import { beforeAll, describe, expect, test } from 'vitest';
import { fieldsOf } from '../../../src/analysis/event-fields';
import { locks } from '../../../src/analysis/locks/feature';
import { waitRecord } from '../../../src/analysis/locks/wait-record';
import { samples } from '../../../src/analysis/samples/feature';
import { cutExcerpt } from '../../../src/engine/excerpt/cut';
import { rowsIn, threadsAliveIn, waitsIn } from '../../../src/engine/excerpt/selection';
import { holdAnalysis } from '../../../src/engine/open-analysis';
import { foldedLines } from '../../../src/engine/stack-queries/exports';
import { StackView } from '../../../src/engine/stack-queries/stack-view';
import { summarize } from '../../../src/engine/summary';
import { timeBudget } from '../../../src/engine/time-budget';
import { traceInfo } from '../../../src/engine/trace-queries/info';
import { sliceDetails } from '../../../src/engine/trace-queries/slices';
import { fixturePath, samplePath } from '../../support/read';
import { openPaths } from '../../support/schedule';
import { shopPaths } from '../../support/shop';
import { excerptOf, openBytes, partOf } from './support';

const recorded = (...names) => names.map((name) => fixturePath(`recorded/${name}`));
const RECORDINGS = {
  causes: shopPaths('causes-perf'),
  markers: shopPaths('serve-markers'),
  'unnamed frames': recorded('serve-neighbour/perf.data.xz'),
  dwarf: shopPaths('profile-dwarf'),
  owners: [samplePath('owner-eprobe-6.12.trace.dat.xz')],
  futexes: [samplePath('perf-futex-6.12.perf.data.xz')],
  race: [samplePath('race-5.10.trace.dat.xz')],
  lttng: recorded('lttng-6.1/ctf.tar.xz'),
  perfetto: recorded('lttng-6.1/converted.pftrace.xz'),
  text: recorded('ftrace-6.12/trace.txt.xz'),
  lost: recorded('perf-lost-6.12/perf.data.xz'),
  'some CPUs': recorded('partial-cpus/perf.data.xz'),
  'switch records': recorded('perf-switch-events-6.12/perf.data.xz'),
  'lock stacks': recorded(
    'perf-lock-stacks-6.12/perf.data.xz',
    'perf-lock-stacks-6.12/kallsyms.xz',
  ),
};

const sorted = (list) => list.map((item) => JSON.stringify(item)).sort();

describe.each(Object.entries(RECORDINGS))('an excerpt of %s', (_, paths) => {
  let whole, part, range;
  beforeAll(async () => {
    whole = await openPaths(...paths);
    range = partOf(whole, 0.41, 0.67);
    part = await excerptOf(whole, range);
  });

  test("has the range's events and no others, with their fields, stacks and times", () => {
    const describeAll = ({ schedule, names }, rows) =>
      Array.from(rows, (row: number) => {
        const { events, types, baseNs } = schedule.trace;
        const frames = names.framesOf(row).map(({ symbol, address }) => `${symbol} ${address}`);
        const columns = [events.cpu, events.tid, events.context].map((column) => column[row]);
        const ns = baseNs + BigInt(events.time[row]);
        const { name } = types[events.type[row]];
        return JSON.stringify([`${ns}`, name, columns, fieldsOf(schedule, row), frames]);
      });
    const { trace } = part.schedule;
    expect(describeAll(part, trace.order)).toEqual(
      describeAll(whole, rowsIn(whole.schedule.trace, range)),
    );
    expect(sum(traceInfo(part).eventNames, ([, count]) => count)).toBe(trace.order.length);
  });

  test('has the same causes, calls, requests and spans', () => {
    const budgetOf = (analysis, choice) => {
      const { threads, disks, spans } = timeBudget(analysis, analysis.scopeOf(choice));
      const alive = new Set(threadsAliveIn(analysis.schedule, analysis.scopeOf(choice).range));
      return { threads: threads.filter((_thread, index) => alive.has(index)), disks, spans };
    };
    const [got, want] = [budgetOf(part, {}), budgetOf(whole, { range })];
    expect(got.disks).toEqual(want.disks);
    expect(got.spans).toEqual(want.spans);
    const hasCauses = traceInfo(whole).hasSwitches;
    const comparable = ({ threads }) => threads.map((each) => (hasCauses ? each : each.tid));
    expect(comparable(got)).toEqual(comparable(want));
  });

  test('has the same tables', () => {
    const tablesOf = (analysis, choice) => {
      const scope = analysis.scopeOf(choice);
      const threads = new Set(threadsAliveIn(analysis.schedule, scope.range));
      return analysis.tables.flatMap(({ id, data }) => {
        const { columns, rowCount } = data(
          id === 'threads' ? { ...scope, threads } : scope,
          Infinity,
        );
        // An excerpt counts switches as a whole trace does, with those of runs that began unseen.
        const compared = columns.filter(
          (column) => column.id !== 'switches' && !(id === 'locks' && column.id.startsWith('max')),
        );
        return Array.from({ length: rowCount }, (_cell, row) => [
          id,
          ...compared.map(({ values }) => values[row]),
        ]);
      });
    };
    expect(sorted(tablesOf(part, {}))).toEqual(sorted(tablesOf(whole, { range })));
  });

  test('has every lock wait whole, with its owner', () => {
    const recordsOf = (analysis, within) =>
      waitsIn(analysis, within).map((wait) =>
        waitRecord(analysis.resultOf(locks).contention, wait),
      );
    const records = recordsOf(whole, range);
    expect(recordsOf(part, part.scopeOf({}).range)).toEqual(records);
    const lengths = records.map(({ beginNs, endNs }) =>
      Number(BigInt(endNs ?? beginNs) - BigInt(beginNs)),
    );
    expect(max(summarize(part).locks, ({ maxWaitNs }) => maxWaitNs)).toBe(max(lengths));
  });

  test('gives what crosses an edge its true length and waker', () => {
    const edgesOf = (analysis, { fromNs, toNs }) => {
      holdAnalysis(analysis);
      return threadsAliveIn(analysis.schedule, { fromNs, toNs }).flatMap((thread) =>
        [fromNs, toNs].map((ns) => {
          const slice = sliceDetails(thread, ns);
          if (!slice) return undefined;
          const { state, isOpen, beganUnseen, cpu, prevState, waker } = slice;
          const times = [slice.fromNs - ns, slice.toNs - ns, waker && waker.ns - ns];
          return {
            state,
            times,
            isOpen,
            beganUnseen,
            cpu,
            letters: prevState?.letters,
            waker: waker?.cpu,
          };
        }),
      );
    };
    expect(edgesOf(part, part.scopeOf({}).range)).toEqual(edgesOf(whole, range));
  });

  test('has the same stacks, with no symbol file', () => {
    const foldedOf = (analysis, choice) =>
      (part.resultOf(samples)?.weighings ?? [])
        .filter(({ id }) => id !== 'wall')
        .map(({ id }) => [...foldedLines(new StackView(analysis, { weight: id }, choice))].sort());
    expect(part.resultOf(samples) === undefined).toBe(whole.resultOf(samples) === undefined);
    expect(foldedOf(part, {})).toEqual(foldedOf(whole, { range }));
  });

  test('has the same findings about threads', () => {
    const told = (findings) =>
      findings
        .filter(({ kind }) => /sleep|latency|preemption|throttled|deadlock/.test(kind))
        .map(({ kind, fromNs, toNs }) => `${kind} ${toNs - fromNs}`);
    expect(told(part.findings)).toEqual(told(whole.findingsIn(whole.scopeOf({ range }))));
  });
});

describe('a recording with every cause', () => {
  let whole;
  beforeAll(async () => void (whole = await openPaths(...RECORDINGS.causes)));

  test('is the sum of its halves', async () => {
    const halves = [partOf(whole, 0, 0.5), partOf(whole, 0.5, 1)];
    const parts = await Promise.all(halves.map((half) => excerptOf(whole, half)));
    const totals = (summaries) => [
      sum(summaries, ({ events }) => events),
      sum(summaries, ({ durationNs }) => durationNs),
      sum(summaries, ({ threads }) => sum(threads, ({ switchesOut }) => switchesOut)),
      sum(summaries, ({ threads }) => sum(threads, ({ stateNs }) => stateNs.running)),
      sum(summaries, ({ threads }) => sum(threads, (each) => each.wakeupLatency?.count)),
    ];
    expect(totals(parts.map(summarize))).toEqual(totals([summarize(whole)]));
  });

  test('a part of an excerpt is an excerpt of that part', async () => {
    const bytes = cutExcerpt(whole, { range: { fromNs: 1e9, toNs: 2e9 } });
    const again = await openBytes(bytes, { fromSeconds: 0.25, toSeconds: 0.5 });
    const direct = await excerptOf(whole, { fromNs: 1.25e9, toNs: 1.5e9 });
    const [got, want] = [again, direct].map((each) => timeBudget(each, each.scopeOf({})));
    expect(got).toEqual(want);
  });

  test('a range with no event still has its states', async () => {
    const { trace } = whole.schedule;
    const fromNs = trace.events.time[trace.order[trace.order.length >> 1]] + 1;
    const { events, threads } = summarize(await excerptOf(whole, { fromNs, toNs: fromNs + 2 }));
    expect(events).toBe(0);
    expect(sum(threads, ({ stateNs }) => stateNs.running)).toBeGreaterThan(0);
  });

  test('the view is shifted, and loses what lies outside', async () => {
    const view = {
      viewport: { fromNs: 1.5e9, toNs: 2.5e9 },
      range: { fromNs: 1e9, toNs: 2e9 },
      selection: { tid: 1, bornNs: 0, ns: 1.75e9 },
      cursorNs: 0.5e9,
      tab: 'locks',
    };
    const part = await excerptOf(whole, view.range, { view });
    expect(traceInfo(part).excerpt?.view).toEqual({
      viewport: { fromNs: 0.5e9, toNs: 1e9 },
      selection: { tid: 1, bornNs: -1e9, ns: 0.75e9 },
      tab: 'locks',
    });
  });
});
