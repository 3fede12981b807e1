/** What of a recording goes into an excerpt, still by the recording's rows, threads and times. */
import type { Analysis } from '../../analysis/analyse';
import { causes } from '../../analysis/causes/feature';
import { counters } from '../../analysis/counters/feature';
import { disks } from '../../analysis/disks/feature';
import { orderIndexAt } from '../../analysis/event-search';
import { NONE, type Intervals } from '../../analysis/intervals';
import { LaneBuilder } from '../../analysis/lane-builder';
import type { Slice } from '../../analysis/lanes';
import { holderOf, NO_CLAIM } from '../../analysis/locks/claim';
import { locks } from '../../analysis/locks/feature';
import { forWaitsIn } from '../../analysis/locks/totals';
import type { Wait } from '../../analysis/locks/waits';
import type { Schedule } from '../../analysis/sched/schedule';
import { NO_SPAN } from '../../analysis/span-log';
import { spans } from '../../analysis/spans/feature';
import { syscalls } from '../../analysis/syscalls/feature';
import { Cause } from '../../base/causes';
import { CPU_UNKNOWN, isWaitingForCpu, State } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import type { Row, Trace } from '../../trace/trace';
import { KeptLanes, Windows } from './windows';

/** A run, a sleep and a wait for a CPU. */
const SLICES_SINCE_RUN = 3;
const MAX_OUTER_PARTS = 200;

/** An event at the range's end belongs to the next excerpt, unless the recording ends there. */
export function rowsIn(trace: Trace, { fromNs, toNs }: TimeRange): Uint32Array {
  const end = toNs >= trace.durationNs ? trace.order.length : orderIndexAt(trace, toNs);
  return trace.order.subarray(orderIndexAt(trace, fromNs), end);
}

export function threadsAliveIn({ threads, states }: Schedule, { fromNs, toNs }: TimeRange) {
  return threads.all
    .map(({ index }) => index)
    .filter((thread) =>
      states.value
        .subarray(...states.within(thread, fromNs, toNs))
        .some((state) => state !== State.Dead),
    );
}

export function waitsIn(analysis: Analysis, range: TimeRange): Wait[] {
  const { contention } = analysis.resultOf(locks);
  const waits: Wait[] = [];
  if (contention) forWaitsIn(contention, { range }, (wait) => waits.push(wait));
  return waits;
}

/** Gives the rows of those that cross an edge, and widens their threads' windows. */
function crossing(schedule: Schedule, set: Intervals, range: TimeRange, windows: Windows): Row[] {
  const rows: Row[] = [];
  for (let interval = 0; interval < set.count; interval++) {
    const [begin, end] = [set.beginRow(interval), set.endRow(interval)];
    const fromNs = begin === NONE ? -Infinity : set.beginNs(interval);
    const toNs = end === NONE ? Infinity : set.endNs(interval);
    const isInside = fromNs >= range.fromNs && toNs < range.toNs;
    if (isInside || fromNs > range.toNs || toNs < range.fromNs) continue;
    // After a gap, an end in the range may be another's.
    if (end === NONE && schedule.coverage.gapWithin(fromNs, range.fromNs)) continue;
    rows.push(...[begin, end].filter((row) => row !== NONE));
    if (set.isWhole(interval)) windows.widen(set.threadOf(interval), fromNs, toNs);
  }
  return rows;
}

/** The event that gave each counter the value with which the range begins. */
function counterRows({ schedule }: Analysis, { fromNs }: TimeRange): Row[] {
  return counters.tracks!(schedule)
    .filter(({ id }) => id !== 'run-queues')
    .flatMap(({ lanes }) =>
      Array.from(lanes.first.keys(), (lane) => lanes.sliceAt(lane, fromNs))
        .filter((slice) => slice >= 0)
        .map((slice) => lanes.row[slice]),
    );
}

/** The waits for a CPU that cross an edge: the time that they span, and the moves within them. */
function outerCpuWaits({ states, threads, migrations }: Schedule, range: TimeRange) {
  const window = { ...range };
  const moves: Row[] = [];
  for (const { index, tid } of threads.all) {
    for (const ns of [range.fromNs, range.toNs]) {
      const slice = states.sliceAt(index, ns);
      if (slice < 0 || !isWaitingForCpu(states.value[slice])) continue;
      const [fromNs, toNs] = [states.startNs(slice), states.endNs(index, slice)];
      window.fromNs = Math.min(window.fromNs, fromNs);
      window.toNs = Math.max(window.toNs, toNs);
      for (const { row } of migrations.of(tid, fromNs, toNs)) moves.push(row);
    }
  }
  return { window, moves };
}

/** A list of parts for each kept slice of the states. */
class KeptCauses {
  readonly sizes: number[] = [];
  readonly offset: number[] = [];
  readonly reason: number[] = [];

  constructor(analysis: Analysis, states: KeptLanes, threads: number[], range: TimeRange) {
    const all = analysis.resultOf(causes)!;
    const builder = new LaneBuilder(0, states.source.length);
    let kept = 0;
    for (const [lane, size] of states.sizes.entries()) {
      for (const end = kept + size; kept < end; kept++) {
        const standIn = states.value[kept] === State.Dead ? Cause.Dead : Cause.Unknown;
        if (states.source[kept] < 0) builder.push(0, states.start[kept], standIn);
        else all.writeSlice(builder, threads[lane], states.source[kept]);
        builder.endLane();
      }
    }
    const parts = builder.finish();
    for (let slice = 0; slice < parts.count; slice++) {
      const [own, ownEnd, before] = [parts.first[slice], parts.end[slice], this.reason.length];
      // A long run has a part for each interrupt.
      const first = Math.max(own, parts.sliceAt(slice, range.fromNs) - MAX_OUTER_PARTS);
      const last = Math.max(own, parts.sliceAt(slice, range.toNs));
      const end = Math.min(ownEnd, last + MAX_OUTER_PARTS);
      const push = (part: Slice, reason: number) => {
        this.offset.push(parts.startNs(part) - parts.startNs(own));
        this.reason.push(reason);
      };
      if (first > own) push(own, Cause.Unknown);
      for (let part = first; part < end; part++) push(part, parts.value[part]);
      if (end < ownEnd) push(end, Cause.Unknown);
      this.sizes.push(this.reason.length - before);
    }
  }
}

export type Selection = ReturnType<typeof select>;

export function select(analysis: Analysis, range: TimeRange) {
  const { schedule } = analysis;
  const { trace } = schedule;
  const { time, tid } = trace.events;
  const inner = rowsIn(trace, range);
  const [threadWindows, lockWindows] = [new Windows(range), new Windows(range)];
  const cpuWaits = outerCpuWaits(schedule, range);
  const pairedRows = [
    analysis.resultOf(syscalls)?.intervals,
    analysis.resultOf(disks)?.requests,
    analysis.resultOf(spans)?.spans,
  ]
    .flatMap((set) => (set ? crossing(schedule, set, range, threadWindows) : []))
    .concat(counterRows(analysis, range), cpuWaits.moves);

  const { contention } = analysis.resultOf(locks);
  const waits = waitsIn(analysis, range);
  const lockIndexes = [...new Set(waits.map((wait) => contention!.waits.lock[wait]))];
  const holders = new KeptLanes(contention?.holders ?? schedule.cpus, range, NO_CLAIM);
  const waitRows: Row[] = [];
  const named = new Set<number>();
  if (contention) {
    const { lock, thread, owner, beginRow, endRow, wordRow } = contention.waits;
    for (const wait of waits) {
      lockWindows.widen(lock[wait], time[beginRow[wait]], time[endRow[wait]]);
      waitRows.push(beginRow[wait], endRow[wait], wordRow[wait]);
      named.add(thread[wait]).add(holderOf(owner[wait])).add(contention.writerAhead[wait]);
    }
    for (const each of lockIndexes) holders.keep(each, lockWindows.of(each));
  }

  const cpus = new KeptLanes(schedule.cpus, range, CPU_UNKNOWN);
  const interrupts = schedule.interrupts && new KeptLanes(schedule.interrupts, range, NO_SPAN);
  for (let cpu = 0; cpu < trace.cpuCount; cpu++) {
    cpus.keep(cpu, cpuWaits.window);
    interrupts?.keep(cpu, range);
  }

  const states = new KeptLanes(schedule.states, range, State.Unknown);
  const alive = threadsAliveIn(schedule, range);
  const lastRun = (slice: Slice) => {
    let run = slice - 1;
    while (run > slice - SLICES_SINCE_RUN && schedule.states.value[run] !== State.Running) run--;
    return run;
  };
  for (const thread of alive) states.keep(thread, threadWindows.of(thread), lastRun);
  const earlyWakers = [...new Set(states.row.filter((row) => schedule.earlyWakers.has(row)))];

  const isInner = new Uint8Array(time.length);
  for (const row of inner) isInner[row] = 1;
  const context = new Set<Row>();
  for (const rows of [
    pairedRows,
    waitRows,
    earlyWakers.map((row) => schedule.earlyWakers.get(row)!),
    ...[states, cpus, holders, interrupts].map((lanes) => lanes?.row ?? []),
    interrupts?.value ?? [],
  ])
    for (const row of rows) if (row >= 0 && !isInner[row]) context.add(row);
  const rows = new Uint32Array(inner.length + context.size);
  rows.set(inner);
  rows.set(
    [...context].sort((a, b) => time[a] - time[b] || a - b),
    inner.length,
  );

  const allCauses = analysis.resultOf(causes);
  const parts = allCauses && new KeptCauses(analysis, states, alive, range);
  for (const row of rows) named.add(schedule.threads.at(tid[row], time[row])?.index ?? -1);
  for (const thread of cpus.value) named.add(thread);
  for (const claim of holders.value) named.add(holderOf(claim));
  for (const id of new Set(parts?.reason)) named.add(allCauses!.table.all[id].thread ?? -1);
  for (const thread of alive) named.delete(thread);
  const mentioned = [...named].filter((thread) => thread >= 0);
  for (const thread of mentioned) {
    const { bornNs } = schedule.threads.all[thread];
    const isLater = bornNs >= range.toNs;
    states.standIn(rows[0], isLater ? bornNs : range.fromNs, isLater ? State.Unknown : State.Dead);
    parts?.sizes.push(1);
    parts?.offset.push(0);
    parts?.reason.push(isLater ? Cause.Unknown : Cause.Dead);
  }
  return {
    range,
    /** The events of the range, then the context. */
    rows,
    innerCount: inner.length,
    outerEnds: [...new Set(pairedRows)].filter((row) => !isInner[row]),
    threads: [...alive, ...mentioned],
    states,
    cpus,
    interrupts,
    earlyWakers,
    parts,
    waits,
    lockIndexes,
    holders,
  };
}
