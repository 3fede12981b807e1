/** Gaps that a file does not state, as perf script's text never does, but that its events give away. */
import { max, min } from 'd3';
import { gapBetween, NO_ROW, outermostRows, type Gap } from '../../trace/coverage';
import { SWITCH, WAKEUP, WAKING } from '../../trace/events/sched';
import { MAX_CPUS } from '../../trace/sink';
import type { Row, Trace } from '../../trace/trace';
import { orderIndexAt } from '../event-search';
import { countOf, kindsByType, visitRowsOf } from '../recorded-events';
import { targetCpuOf } from './wake-events';

/** A recorder starts and stops the CPUs in turn, so a thread or two may run unseen in any trace. */
const LEAST_UNSEEN_RUNS = 3;
/** With more broken chains than this, switches were filtered on purpose, and the chosen tasks are whole. */
const MAX_BROKEN_SHARE = 0.05;

function highestTarget(trace: Trace): number {
  let highest = 0;
  visitRowsOf(trace, [WAKING, WAKEUP], (rows, count) => {
    for (let at = 0; at < count; at++)
      highest = Math.max(highest, WAKING.targetCpu.of(trace.events, rows[at]));
  });
  return highest;
}

/** The wakings and wakeups that name a CPU outside the time of its own events, in time order. */
function wakesOutside(trace: Trace, firstNs: Float64Array, lastNs: Float64Array): Row[] {
  const { type, time, count } = trace.events;
  const kinds = kindsByType(trace);
  const rows: Row[] = [];
  const visit = (row: Row) => {
    const kind = kinds[type[row]];
    if (kind !== WAKING && kind !== WAKEUP) return;
    const cpu = WAKING.targetCpu.of(trace.events, row);
    if (time[row] < firstNs[cpu] || time[row] > lastNs[cpu]) rows.push(row);
  };
  // Where every CPU is known to have events, only the trace's two ends need a look.
  const cpuCount = Math.max(trace.facts.cpuCount ?? highestTarget(trace) + 1, trace.cpuCount);
  const headEnd = orderIndexAt(trace, max(firstNs.subarray(0, cpuCount))!);
  const tailStart = Math.max(orderIndexAt(trace, min(lastNs.subarray(0, cpuCount))!), headEnd);
  for (let index = 0; index < headEnd; index++) visit(trace.order[index]);
  for (let index = tailStart; index < count; index++) visit(trace.order[index]);
  return rows;
}

/**
 * A thread that is woken twice with the same target CPU ran there in between. If that CPU has no
 * events by then, or no more, it was not being recorded.
 */
export function silentCpuGaps(trace: Trace): Gap[] {
  if (trace.coverage.perTask || countOf(trace, SWITCH) === 0) return [];
  const { time, type } = trace.events;
  const first = outermostRows(trace, 'start');
  const last = outermostRows(trace, 'end');
  const firstNs = new Float64Array(MAX_CPUS).fill(Infinity);
  const lastNs = new Float64Array(MAX_CPUS).fill(-Infinity);
  for (const [cpu, row] of first) firstNs[cpu] = time[row];
  for (const [cpu, row] of last) lastNs[cpu] = time[row];
  // What the file states already needs no proof.
  for (const { cpu, previousRow, nextRow } of trace.coverage.gaps) {
    if (previousRow === NO_ROW) firstNs[cpu] = -Infinity;
    if (nextRow === NO_ROW) lastNs[cpu] = Infinity;
  }

  /** By edge: twice the CPU for the time before its events, and one more for the time after. */
  const edges = new Map<number, { woken: Set<number>; unseenRuns: number }>();
  for (const row of wakesOutside(trace, firstNs, lastNs)) {
    const cpu = targetCpuOf(trace, row);
    const key = 2 * cpu + Number(time[row] >= firstNs[cpu]);
    const edge = edges.get(key) ?? { woken: new Set<number>(), unseenRuns: 0 };
    edges.set(key, edge);
    const tid = WAKING.tid.of(trace.events, row);
    const wake = trace.types[type[row]].kind === WAKING ? tid : -tid;
    if (edge.woken.has(wake)) edge.unseenRuns++;
    edge.woken.add(wake);
  }
  return [...edges]
    .filter(([, { unseenRuns }]) => unseenRuns >= LEAST_UNSEEN_RUNS)
    .map(([key]) => {
      const cpu = key >> 1;
      const rows: [Row, Row] =
        key & 1 ? [last.get(cpu) ?? NO_ROW, NO_ROW] : [NO_ROW, first.get(cpu) ?? NO_ROW];
      return gapBetween(trace, cpu, rows, 'silent');
    });
}

/** Between two switches that do not join, events were lost without a mark. */
export function gapsAtBrokenChains(trace: Trace, breaks: readonly [Row, Row][]): Gap[] {
  const isFiltered = breaks.length > Math.max(MAX_BROKEN_SHARE * countOf(trace, SWITCH), 1);
  if (trace.coverage.perTask || isFiltered) return [];
  return breaks.map((rows) =>
    gapBetween(trace, trace.events.cpu[rows[1]], rows, 'missing-switches'),
  );
}
