import { lazy, type ComponentType } from 'react';
import type { Kind } from '../../scenario/scenario';

export const VIEWS: Record<Kind, { title: string; Component: ComponentType }> = {
  trace: { title: 'Trace', Component: lazy(() => import('../trace/TraceView')) },
  stat: { title: 'Counters', Component: lazy(() => import('../stat/StatView')) },
  assign: { title: 'Assignment', Component: lazy(() => import('../assign/AssignView')) },
  ring: { title: 'Sampling ring', Component: lazy(() => import('../ring/RingView')) },
  threads: { title: 'Thread table', Component: lazy(() => import('../threads/ThreadsView')) },
  race: { title: 'Races', Component: lazy(() => import('../race/RaceView')) },
};

export const KINDS = Object.keys(VIEWS) as Kind[];
