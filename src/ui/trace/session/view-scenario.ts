import { group, sum } from 'd3';
import { threadOfTrack, threadTrack, type TrackId } from '../../../base/tracks';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { StoredTrack, StoredView, TraceScenario } from '../../../scenario/trace';
import type { TabName } from '../../../scenario/trace-tabs';
import { CPU_GROUP, type GroupId, type TraceView } from './view-state';
import { clampViewport } from './viewport';

/** The clock of a trace that starts after this tells the date, and has too many digits for a ruler. */
const YEAR_2001_NS = 10n ** 18n;

/** Links name threads by tid, since indexes are the analysis's own affair. All else is stored as it is. */
export function scenarioOfView(view: TraceView, { threads }: TraceInfo): StoredView {
  const { range, selection, pins } = view;
  const stored = (track: TrackId): StoredTrack => {
    const thread = threadOfTrack(track);
    return thread === undefined
      ? { track }
      : { tid: threads[thread].tid, bornNs: threads[thread].bornNs };
  };
  return {
    ...view,
    range: range ?? undefined,
    selection: selection ? { ...stored(selection.track), ns: selection.ns } : undefined,
    pins: pins.map(stored),
  };
}

function trackOfStored(stored: StoredTrack, { threads }: TraceInfo): TrackId | undefined {
  if ('track' in stored) return stored.track;
  const { tid, bornNs = Infinity } = stored;
  const namesakes = threads.filter((thread) => thread.tid === tid);
  const thread = namesakes.findLast((each) => each.bornNs <= bornNs) ?? namesakes.at(0);
  return thread && threadTrack(thread.index);
}

/** A group of more rows than this starts closed, and shows a summary. */
const OPEN_ROWS = { cpus: 16, own: 4, process: 16 };
const MANY_THREADS = 100;

function firstTab(info: TraceInfo): TabName {
  const { hasSwitches, hasLockWaits, weighings, eventCount, evidence } = info;
  const tellsCauses = evidence.some((kind) => kind !== 'wakeups') || info.hasThrottling;
  if (hasSwitches) return tellsCauses || info.cpus.length > OPEN_ROWS.cpus ? 'time' : 'threads';
  if (weighings.length > 0 && !hasLockWaits) return 'stacks';
  if (info.latencies.some(({ id }) => id === 'span')) return 'requests';
  return hasLockWaits || eventCount === 0 ? 'locks' : 'events';
}

/** Beside a tab that takes half the height, the threads need what is left. */
function closedGroups({ cpus, tracks, threads }: TraceInfo, isTight: boolean): GroupId[] {
  const owners = new Set(tracks.flatMap(({ owner }) => (typeof owner === 'string' ? [] : owner)));
  const own = [...group(owners, (owner) => owner.group)].filter(
    ([, all]) => isTight || all[0].isFolded || sum(all, ({ rows }) => rows.length) > OPEN_ROWS.own,
  );
  const processes = threads.length > MANY_THREADS ? [...group(threads, ({ pid }) => pid)] : [];
  return [
    ...(isTight || cpus.length > OPEN_ROWS.cpus ? [CPU_GROUP] : []),
    ...own.map(([title]) => title),
    ...processes.flatMap(([pid, members]) =>
      pid && members.length > OPEN_ROWS.process ? pid : [],
    ),
  ];
}

export function viewOfScenario(scenario: Partial<TraceScenario>, info: TraceInfo): TraceView {
  const { version: _version, kind: _kind, source: _source, filter: _filter, ...stored } = scenario;
  const { durationNs } = info;
  const find = (track: StoredTrack) => trackOfStored(track, info);
  const selected = stored.selection && find(stored.selection);
  const tab = stored.tab ?? firstTab(info);
  const showsCauses = info.hasSwitches && ['time', 'requests', 'compare'].includes(tab);
  return {
    search: '',
    order: 'running',
    byProcess: true,
    collapsed: closedGroups(info, showsCauses),
    // A view that was saved lists its closed groups, and has its own colours.
    colourBy: showsCauses && !stored.collapsed ? 'causes' : undefined,
    side: selected === undefined ? 'findings' : 'selection',
    cursorNs: stored.locks?.atNs,
    relativeTime: info.baseNs > YEAR_2001_NS,
    ...stored,
    symbolFiles: info.symbolFiles.length > 0 ? info.symbolFiles : stored.symbolFiles,
    tab,
    viewport: clampViewport(stored.viewport ?? { fromNs: 0, toNs: durationNs }, durationNs),
    range: stored.range ?? null,
    selection: selected === undefined ? null : { track: selected, ns: stored.selection?.ns },
    pins: [...new Set((stored.pins ?? []).flatMap((pin) => find(pin) ?? []))],
  };
}
