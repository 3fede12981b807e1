import { lazy, type ComponentType } from 'react';
import type { Kind } from '../../scenario/scenario';

export const VIEWS: Record<Kind, ComponentType> = {
  trace: lazy(() => import('../trace/TraceView')),
  stat: lazy(() => import('../stat/StatView')),
  assign: lazy(() => import('../assign/AssignView')),
  ring: lazy(() => import('../ring/RingView')),
  threads: lazy(() => import('../threads/ThreadsView')),
  race: lazy(() => import('../race/RaceView')),
};
