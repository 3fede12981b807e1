import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { StoredView, TraceScenario } from '../../../scenario/trace';
import type { TabName } from '../../../scenario/trace-tabs';
import type { TraceView } from './view-state';
import { clampViewport } from './viewport';

/** Links name threads by tid, since indexes are the analysis's own affair. All else is stored as it is. */
export function scenarioOfView(view: TraceView, { threads }: TraceInfo): StoredView {
  const { range, selection, pins } = view;
  const named = (index: number) => ({ tid: threads[index].tid, bornNs: threads[index].bornNs });
  return {
    ...view,
    range: range ?? undefined,
    selection: selection ? { ...named(selection.thread), ns: selection.ns } : undefined,
    pins: pins.map(named),
  };
}

function firstTab({ hasSwitches, hasLockWaits, eventCount }: TraceInfo): TabName {
  if (hasSwitches) return 'threads';
  return hasLockWaits || eventCount === 0 ? 'locks' : 'events';
}

export function viewOfScenario(scenario: Partial<TraceScenario>, info: TraceInfo): TraceView {
  const { version: _version, kind: _kind, source: _source, filter: _filter, ...stored } = scenario;
  const { durationNs } = info;
  const find = ({ tid, bornNs = Infinity }: { tid: number; bornNs?: number }) => {
    const namesakes = info.threads.filter((thread) => thread.tid === tid);
    return (namesakes.findLast((thread) => thread.bornNs <= bornNs) ?? namesakes.at(0))?.index;
  };
  const selected = stored.selection && find(stored.selection);
  return {
    search: '',
    order: 'running',
    byProcess: true,
    collapsed: [],
    side: selected === undefined ? 'findings' : 'selection',
    cursorNs: stored.locks?.atNs,
    ...stored,
    tab: stored.tab ?? firstTab(info),
    viewport: clampViewport(stored.viewport ?? { fromNs: 0, toNs: durationNs }, durationNs),
    range: stored.range ?? null,
    selection: selected === undefined ? null : { thread: selected, ns: stored.selection?.ns },
    pins: [...new Set((stored.pins ?? []).flatMap((pin) => find(pin) ?? []))],
  };
}
