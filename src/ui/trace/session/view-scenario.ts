import { threadOfTrack, threadTrack, type TrackId } from '../../../base/tracks';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { StoredTrack, StoredView, TraceScenario } from '../../../scenario/trace';
import type { TabName } from '../../../scenario/trace-tabs';
import type { TraceView } from './view-state';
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

function firstTab({ hasSwitches, hasLockWaits, weighings, eventCount }: TraceInfo): TabName {
  if (hasSwitches) return 'threads';
  if (weighings.length > 0 && !hasLockWaits) return 'stacks';
  return hasLockWaits || eventCount === 0 ? 'locks' : 'events';
}

export function viewOfScenario(scenario: Partial<TraceScenario>, info: TraceInfo): TraceView {
  const { version: _version, kind: _kind, source: _source, filter: _filter, ...stored } = scenario;
  const { durationNs } = info;
  const find = (track: StoredTrack) => trackOfStored(track, info);
  const selected = stored.selection && find(stored.selection);
  return {
    search: '',
    order: 'running',
    byProcess: true,
    collapsed: [],
    side: selected === undefined ? 'findings' : 'selection',
    cursorNs: stored.locks?.atNs,
    relativeTime: info.baseNs > YEAR_2001_NS,
    ...stored,
    symbolFiles: info.symbolFiles.length > 0 ? info.symbolFiles : stored.symbolFiles,
    tab: stored.tab ?? firstTab(info),
    viewport: clampViewport(stored.viewport ?? { fromNs: 0, toNs: durationNs }, durationNs),
    range: stored.range ?? null,
    selection: selected === undefined ? null : { track: selected, ns: stored.selection?.ns },
    pins: [...new Set((stored.pins ?? []).flatMap((pin) => find(pin) ?? []))],
  };
}
