import { lazy, type ComponentType } from 'react';
import type { TraceInfo } from '../../engine/trace-queries/info';
import type { TabName } from '../../scenario/trace-tabs';
import { useTrace, useTraceView } from './session/context';
import { EventsTab } from './tables/EventsTab';
import { NoticeList } from './tables/NoticeList';
import { TablesTab } from './tables/TablesTab';
import { ThreadGrouping, ThreadsTab } from './tables/ThreadsTab';

interface Tab {
  title: string;
  Content: ComponentType;
  /** Controls for the row of tabs, where it has no toolbar of its own. */
  Actions?: ComponentType;
  /** Shown beside the title. */
  count?: (info: TraceInfo) => number;
  /** The share of the height that it asks for, until the user chooses. At 100 it takes the whole window. */
  percent?: number;
  /** Without it, the tab is offered for every trace. */
  isOffered?: (info: TraceInfo) => boolean;
}

/** The tabs beneath the timeline, in order. `scenario/trace-tabs.ts` declares their view state. */
export const TABS: Record<TabName, Tab> = {
  time: { title: 'Time', Content: lazy(() => import('./time/TimeTab')), percent: 50 },
  threads: {
    title: 'Threads',
    Content: ThreadsTab,
    Actions: ThreadGrouping,
    count: (info) => info.threads.length,
  },
  requests: {
    title: 'Requests',
    Content: lazy(() => import('./requests/RequestsTab')),
    percent: 50,
    isOffered: (info) => info.durationNs > 0,
  },
  stacks: { title: 'Stacks', Content: lazy(() => import('./stacks/StacksTab')), percent: 100 },
  locks: { title: 'Locks', Content: lazy(() => import('./locks/LocksPanel')), percent: 58 },
  latency: {
    title: 'Latency',
    Content: lazy(() => import('./latency/LatencyTab')),
    percent: 50,
    isOffered: (info) => info.latencies.length > 0,
  },
  compare: {
    title: 'Compare',
    Content: lazy(() => import('./compare/CompareTab')),
    percent: 100,
    isOffered: (info) => info.eventCount > 0,
  },
  tables: { title: 'Tables', Content: TablesTab, isOffered: (info) => info.tables.length > 0 },
  events: { title: 'Events', Content: EventsTab, count: (info) => info.eventCount },
  query: { title: 'SQL', Content: lazy(() => import('./query/QueryTab')), percent: 100 },
  notices: { title: 'Notices', Content: NoticeList, count: (info) => info.notices.length },
};

/** A link may name a tab that this trace is not offered. */
export function useTab(): TabName {
  const { info } = useTrace();
  return useTraceView(({ tab }) => ((TABS[tab].isOffered?.(info) ?? true) ? tab : 'events'));
}

/** Whether the tabs cover the timeline. */
export function useIsMaximised(): boolean {
  const wantsWindow = TABS[useTab()].percent === 100;
  return useTraceView(({ maximised }) => maximised ?? wantsWindow);
}
