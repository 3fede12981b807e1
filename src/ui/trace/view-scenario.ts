import type { TraceInfo } from '../../engine/trace-queries/info';
import type { TraceScenario, TraceSource } from '../../scenario/trace';
import { clampViewport, freshView, type TraceView } from './view-state';

/** Links name threads by tid, since indexes are the analysis's own affair. */
export function scenarioOfView(
  view: TraceView,
  source: TraceSource,
  { threads }: TraceInfo,
): TraceScenario {
  const { viewport, range, selection, showsPath, search, order, byProcess, collapsed } = view;
  const { relativeTime, tab, events, locks } = view;
  const named = (index: number) => ({ tid: threads[index].tid, bornNs: threads[index].bornNs });
  return {
    version: 1,
    kind: 'trace',

    source,
    viewport,
    showsPath,
    search,
    order,
    byProcess,
    collapsed,
    relativeTime,
    tab,
    events,
    locks,
    range: range ?? undefined,
    selection: selection ? { ...named(selection.thread), ns: selection.ns } : undefined,
    pins: view.pins.map(named),
  };
}

export function viewOfScenario(scenario: TraceScenario, info: TraceInfo): TraceView {
  const fresh = freshView(info.durationNs);
  const find = ({ tid, bornNs = Infinity }: { tid: number; bornNs?: number }) => {
    const namesakes = info.threads.filter((thread) => thread.tid === tid);
    return (namesakes.findLast((thread) => thread.bornNs <= bornNs) ?? namesakes.at(0))?.index;
  };
  const selected = scenario.selection && find(scenario.selection);
  const tabWithContent = info.hasSwitches
    ? 'threads'
    : info.hasLockWaits || info.eventCount === 0
      ? 'locks'
      : 'events';
  return {
    ...fresh,
    viewport: clampViewport(scenario.viewport ?? fresh.viewport, info.durationNs),
    range: scenario.range ?? null,
    selection: selected === undefined ? null : { thread: selected, ns: scenario.selection?.ns },
    showsPath: scenario.showsPath ?? false,
    reveals: selected === undefined ? 0 : 1,
    search: scenario.search ?? '',
    order: scenario.order ?? fresh.order,
    byProcess: scenario.byProcess ?? fresh.byProcess,
    pins: [...new Set((scenario.pins ?? []).flatMap((pin) => find(pin) ?? []))],
    collapsed: scenario.collapsed ?? [],
    relativeTime: scenario.relativeTime ?? false,
    side: selected === undefined ? 'findings' : 'selection',
    tab: scenario.tab ?? tabWithContent,
    events: scenario.events ?? {},
    locks: scenario.locks,
  };
}
