import { bisector } from 'd3';
import type { ThreadInfo } from '../../../analysis/sched/thread-list';
import type { ThreadStats } from '../../../analysis/sched/thread-stats';
import { formatCpuList } from '../../../base/coverage';
import { threadMatcher } from '../../../base/thread-search';
import {
  cpuOfTrack,
  cpuTrack,
  summaryTrack,
  threadOfTrack,
  threadTrack,
  type TrackId,
} from '../../../base/tracks';
import { formatCount, plural } from '../../../base/units';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { TrackInfo } from '../../../engine/trace-queries/track-rows';
import { CPU_GROUP, type GroupId, type TraceView } from '../session/view-state';
import { sortedThreads } from './thread-order';

const OVERFLOW_GROUP = 'More pinned';
/** In rem. */
const HEIGHTS = { group: 1.375, cpu: 1.5, thread: 1.25, own: 1.5, counter: 2.25, line: 0.875 };
/** Pinned tracks leave this many rem for the others. */
const UNPINNED_REM = 3.75;

export type TrackRow = {
  kind: 'track';
  track: TrackId;
  isNested: boolean;
  lines: readonly string[];
};

/** A track's `lines` are the ids of the tracks that are drawn under its main one. */
export type TimelineRow = { top: number; height: number } & (
  | { kind: 'group'; group: GroupId; title: string; detail: string; isCollapsed: boolean }
  | { kind: 'unrecorded'; cpus: string }
  | TrackRow
);

export interface Layout {
  pinned: TimelineRow[];
  scrolling: TimelineRow[];
}

export const lineHeight = (rem: number) => Math.round(HEIGHTS.line * rem);

export function heightOf(rows: readonly TimelineRow[]): number {
  const last = rows.at(-1);
  return last ? last.top + last.height : 0;
}

/** The features' own rows, by their id, in the order of their first mention. */
function ownRowsOf({ tracks }: TraceInfo) {
  const rows = new Map<TrackId, { group: string; layers: [TrackInfo, lane: number][] }>();
  for (const track of tracks) {
    const { owner } = track;
    if (typeof owner === 'string') continue;
    for (const [lane, { id }] of owner.rows.entries()) {
      if (!rows.has(id)) rows.set(id, { group: owner.group, layers: [] });
      rows.get(id)!.layers.push([track, lane]);
    }
  }
  return rows;
}

/** Builds rows one under the other, in whole pixels. */
class RowStack {
  readonly rows: TimelineRow[] = [];
  readonly ownRows: ReturnType<typeof ownRowsOf>;
  private readonly below: TrackInfo[];

  constructor(
    info: TraceInfo,
    private readonly rem: number,
    private readonly collapsed: ReadonlySet<GroupId> = new Set(),
  ) {
    this.ownRows = ownRowsOf(info);
    this.below = info.tracks.filter(({ band }) => band === 'below');
  }

  /** Returns whether the group is open. */
  group(group: GroupId, title: string, detail: string, tracks: readonly TrackId[]): boolean {
    const isCollapsed = this.collapsed.has(group);
    this.rows.push({
      kind: 'group',
      group,
      title,
      detail,
      isCollapsed,
      ...this.next(HEIGHTS.group),
    });
    if (!isCollapsed) for (const track of tracks) this.track(track, true);
    return !isCollapsed;
  }

  unrecorded(cpus: string): void {
    this.rows.push({ kind: 'unrecorded', cpus, ...this.next(HEIGHTS.cpu) });
  }

  track(track: TrackId, isNested: boolean): void {
    const own = this.ownRows.get(track)?.layers;
    const thread = threadOfTrack(track);
    const [kind, lane] =
      thread === undefined ? (['cpu', cpuOfTrack(track)] as const) : (['thread', thread] as const);
    const layers =
      own ?? this.below.filter(({ owner }) => owner === kind).map((each) => [each, lane] as const);
    const lines = layers
      .filter(([{ band, isUsed }, at]) => band === 'below' && isUsed[at ?? -1])
      .map(([{ id }]) => id);
    const isCounter = own?.some(([each]) => each.kind === 'counter');
    const { top, height } = this.next(HEIGHTS[own ? (isCounter ? 'counter' : 'own') : kind]);
    // No spread here: it is slow, and there may be tens of thousands of threads.
    this.rows.push({
      kind: 'track',
      track,
      isNested,
      lines,
      top,
      height: height + lines.length * lineHeight(this.rem),
    });
  }

  private next(rems: number) {
    return { top: heightOf(this.rows), height: Math.round(rems * this.rem) };
  }
}

/**
 * The rows that stay in view: the selection's context, then the pins. Where there is no room for
 * all, the oldest pins overflow, and scroll with the other rows.
 */
export function pinnedRows(
  info: TraceInfo,
  { context, pins }: Record<'context' | 'pins', readonly TrackId[]>,
  rem: number,
  heightPixels: number,
) {
  const stacked = (tracks: Iterable<TrackId>) => {
    const stack = new RowStack(info, rem);
    for (const track of tracks) stack.track(track, false);
    return stack.rows;
  };
  const byPriority = [...new Set([...context, ...pins.toReversed()])];
  const room = heightPixels - UNPINNED_REM * rem;
  const fitting = stacked(byPriority).filter(({ top, height }) => top + height <= room).length;
  const kept = new Set(byPriority.slice(0, fitting));
  return {
    pinned: stacked(new Set([...context, ...pins].filter((track) => kept.has(track)))),
    overflow: pins.filter((track) => !kept.has(track)),
  };
}

function addCpus(stack: RowStack, { hasSwitches, cpus, gaps }: TraceInfo): void {
  if (!hasSwitches || cpus.length === 0) return;
  const isOpen = stack.group(CPU_GROUP, 'CPUs', formatCount(cpus.length), cpus.map(cpuTrack));
  const unrecorded = gaps.map(({ cpu }) => cpu).filter((cpu) => !cpus.includes(cpu));
  if (isOpen && unrecorded.length > 0) stack.unrecorded(formatCpuList(unrecorded));
}

/** A process stands where its first thread would. */
function addThreads(stack: RowStack, sorted: ThreadInfo[], byProcess: boolean): void {
  const processes = new Map<number, ThreadInfo[]>();
  for (const thread of sorted) {
    const key = (byProcess && thread.pid) || -1 - thread.index;
    if (!processes.get(key)?.push(thread)) processes.set(key, [thread]);
  }
  for (const [pid, threads] of processes) {
    const tracks = threads.map(({ index }) => threadTrack(index));
    const title = threads[0].processName ?? 'process';
    if (tracks.length === 1) stack.track(tracks[0], false);
    else stack.group(pid, title, `${pid} · ${plural(tracks.length, 'thread')}`, tracks);
  }
}

export type RowChoices = Pick<TraceView, 'search' | 'order' | 'byProcess' | 'collapsed'>;

/** The CPUs, the features' own rows, and the threads, which `stats` orders. */
export function scrollingRows(
  info: TraceInfo,
  { search, order, byProcess, collapsed }: RowChoices,
  { stats, overflow }: { stats: readonly ThreadStats[]; overflow: readonly TrackId[] },
  rem: number,
) {
  const stack = new RowStack(info, rem, new Set(collapsed));
  const addGroup = (title: string, tracks: readonly TrackId[]) =>
    stack.group(title, title, formatCount(tracks.length), tracks);
  if (overflow.length > 0) addGroup(OVERFLOW_GROUP, overflow);
  addCpus(stack, info);
  const own = [...stack.ownRows];
  for (const title of new Set(own.map(([, { group }]) => group)))
    addGroup(
      title,
      own.filter(([, { group }]) => group === title).map(([id]) => id),
    );
  const shown = info.threads.filter(threadMatcher(search) ?? (() => true));
  addThreads(stack, sortedThreads(shown, stats, order), byProcess);
  return stack.rows;
}

/** What a row draws: its track, or the summary of a process or of the CPUs. */
export function drawnTrackOf(row: TimelineRow): TrackId | undefined {
  if (row.kind !== 'group') return row.kind === 'track' ? row.track : undefined;
  // Above the CPUs' own rows, their summary would only repeat the overview.
  return typeof row.group === 'number' && (row.isCollapsed || row.group !== CPU_GROUP)
    ? summaryTrack(row.group)
    : undefined;
}

/** The id of the line below a row's main track that lies at `y`, if one does. */
export const lineAt = (row: TimelineRow & TrackRow, y: number, rem: number): string | undefined =>
  row.lines[row.lines.length - 1 - Math.floor((row.top + row.height - 1 - y) / lineHeight(rem))];

/** The group that a track's row stands in, if it is in any. */
export function groupOf(info: TraceInfo, track: TrackId): GroupId | undefined {
  const thread = threadOfTrack(track);
  if (thread !== undefined) return info.threads[thread].pid;
  return cpuOfTrack(track) === undefined ? ownRowsOf(info).get(track)?.group : CPU_GROUP;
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
