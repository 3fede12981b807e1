import { bisector } from 'd3';
import type { ThreadStats } from '../../../analysis/sched/thread-stats';
import { formatCpuList } from '../../../base/coverage';
import { State } from '../../../base/thread-state';
import type { ThreadInfo, TraceInfo } from '../../../engine/trace-queries/info';
import type { TrackKey } from '../../../engine/trace-queries/tracks';
import type { TrackOrder } from '../../../scenario/trace';
import type { TraceView } from '../session/view-state';

/** The group that holds the CPUs. Other groups go by their pid. */
export const CPU_GROUP = 0;
/** In rem. */
const HEIGHTS = { group: 1.375, cpu: 1.5, thread: 1.25, spans: 0.875 };
/** Pinned tracks never take more of the height than this. */
const PINNED_SHARE = 0.6;

export type TimelineRow = { top: number; height: number } & (
  | { kind: 'group'; group: number; title: string; size: number; isCollapsed: boolean }
  | { kind: 'unrecorded'; cpus: string }
  | { kind: 'cpu'; cpu: number; track: TrackKey }
  | { kind: 'thread'; thread: ThreadInfo; track: TrackKey; isNested: boolean; spansHeight: number }
);

export interface Layout {
  pinned: TimelineRow[];
  scrolling: TimelineRow[];
}

const inState = (state: State) => (stats: ThreadStats) => stats.stateNs[state];
const TOTALS: Partial<Record<TrackOrder, (stats: ThreadStats) => number>> = {
  running: inState(State.Running),
  runnable: inState(State.Runnable),
  preempted: inState(State.Preempted),
  sleeping: inState(State.Sleeping),
  uninterruptible: inState(State.Uninterruptible),
  idle: inState(State.Idle),
  stopped: inState(State.Stopped),
  latency: ({ latency }) => latency?.maxNs ?? 0,
  switches: ({ switchesOut }) => switchesOut,
  migrations: ({ migrations }) => migrations,
};

/** A search is alternatives between commas: part of a name, or a whole tid or pid. */
export function matcherOf(search: string): (thread: ThreadInfo) => boolean {
  const terms = search
    .toLowerCase()
    .split(',')
    .map((term) => term.trim())
    .filter(Boolean);
  return ({ name, tid, pid }) =>
    terms.length === 0 ||
    terms.some((term) => name.toLowerCase().includes(term) || [tid, pid].includes(Number(term)));
}

function sortedThreads(
  { threads, stats }: TraceInfo,
  search: string,
  order: TrackOrder,
): ThreadInfo[] {
  const shown = threads.filter(matcherOf(search));
  const total = TOTALS[order];
  if (total) {
    const totals = stats.map(total);
    return shown.sort((a, b) => totals[b.index] - totals[a.index] || a.tid - b.tid);
  }
  if (order !== 'name') return shown.sort((a, b) => a.tid - b.tid);
  const byName = new Intl.Collator('en', { numeric: true }).compare;
  return shown.sort((a, b) => byName(a.name, b.name) || a.tid - b.tid);
}

type Choices = Pick<TraceView, 'search' | 'order' | 'byProcess' | 'collapsed'>;

/** Builds rows one under the other, in whole pixels. */
function stacker(rem: number) {
  const rows: TimelineRow[] = [];
  const place = (height: number) => ({ top: heightOf(rows), height: Math.round(height * rem) });
  return {
    rows,
    group: (id: number, title: string, size: number, isCollapsed: boolean) =>
      rows.push({ kind: 'group', group: id, title, size, isCollapsed, ...place(HEIGHTS.group) }),
    cpu: (cpu: number) => rows.push({ kind: 'cpu', cpu, track: `c${cpu}`, ...place(HEIGHTS.cpu) }),
    unrecorded: (cpus: string) => rows.push({ kind: 'unrecorded', cpus, ...place(HEIGHTS.cpu) }),
    thread(thread: ThreadInfo, isNested: boolean) {
      const spans = thread.hasMarkers ? HEIGHTS.spans : 0;
      // No spread here: it is slow, and there may be tens of thousands of threads.
      const { top, height } = place(HEIGHTS.thread + spans);
      rows.push({
        kind: 'thread',
        thread,
        track: `t${thread.index}`,
        isNested,
        spansHeight: Math.round(spans * rem),
        top,
        height,
      });
    },
  };
}

export function heightOf(rows: readonly TimelineRow[]): number {
  const last = rows.at(-1);
  return last ? last.top + last.height : 0;
}

export function pinnedRows(
  info: TraceInfo,
  tracks: readonly TrackKey[],
  rem: number,
  roomPixels: number,
) {
  const stack = stacker(rem);
  for (const track of new Set(tracks)) {
    const index = Number(track.slice(1));
    if (track[0] === 'c') stack.cpu(index);
    else stack.thread(info.threads[index], false);
  }
  return stack.rows.filter(({ top, height }) => top + height <= PINNED_SHARE * roomPixels);
}

/** The CPUs, then the threads. A process stands where its first thread would. */
export function scrollingRows(
  info: TraceInfo,
  { search, order, byProcess, collapsed }: Choices,
  rem: number,
) {
  const stack = stacker(rem);
  const closed = new Set(collapsed);
  if (info.hasSwitches && info.cpus.length > 0) {
    stack.group(CPU_GROUP, 'CPUs', info.cpus.length, closed.has(CPU_GROUP));
    if (!closed.has(CPU_GROUP)) info.cpus.forEach(stack.cpu);
    const unrecorded = info.gaps.map(({ cpu }) => cpu).filter((cpu) => !info.cpus.includes(cpu));
    if (unrecorded.length > 0 && !closed.has(CPU_GROUP))
      stack.unrecorded(formatCpuList(unrecorded));
  }

  const processes = new Map<number, ThreadInfo[]>();
  for (const thread of sortedThreads(info, search, order)) {
    const key = (byProcess && thread.pid) || -1 - thread.index;
    if (!processes.get(key)?.push(thread)) processes.set(key, [thread]);
  }
  for (const [pid, threads] of processes) {
    const isGroup = threads.length > 1;
    if (isGroup)
      stack.group(pid, info.processNames.get(pid) ?? 'process', threads.length, closed.has(pid));
    if (!isGroup || !closed.has(pid)) for (const thread of threads) stack.thread(thread, isGroup);
  }
  return stack.rows;
}

/** The rows in view, with `top` measured from the top of the canvas. Pinned ones come last, to lie on top. */
export function visibleRows(
  { pinned, scrolling }: Layout,
  scrollTop: number,
  height: number,
): TimelineRow[] {
  const offset = heightOf(pinned) - scrollTop;
  const after = (top: number) => bisector((row: TimelineRow) => row.top).right(scrolling, top);
  const shown = scrolling.slice(Math.max(after(scrollTop) - 1, 0), after(height - offset));
  return [...shown.map((row) => ({ ...row, top: row.top + offset })), ...pinned];
}
