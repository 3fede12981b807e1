import { createContext, use } from 'react';
import { useStore } from 'zustand';
import { useShallow } from 'zustand/shallow';
import type { Area, Arguments, Method, Result } from '../../../engine/areas';
import type { TabName, TabViews } from '../../../scenario/trace-tabs';
import { useAnswer, type Answer } from '../../worker/use-answer';
import type { TraceSession } from './session';
import type { Gestures, TraceView } from './view-state';

/** The trace that the components beneath show; null while none is open. */
export const SessionContext = createContext<TraceSession | null>(null);

export function useTrace(): TraceSession {
  const session = use(SessionContext);
  if (!session) throw new Error('No trace is open.');
  return session;
}

export function useTraceView<Part>(select: (view: TraceView) => Part): Part {
  return useStore(useTrace().view.store, select);
}

export function useGestures<Part>(select: (gestures: Gestures) => Part): Part {
  return useStore(useTrace().view.gestures, select);
}

/** The range and the search, which every figure follows. It keeps its identity until one changes. */
export const useScope = () => useTraceView(useShallow(({ range, search }) => ({ range, search })));

const NOTHING_CHOSEN = {};

/** A tab's own view state, and a function that changes some of its fields. */
export function useTabView<Name extends TabName>(tab: Name) {
  const { view } = useTrace();
  const chosen: Partial<TabViews[Name]> = useTraceView(
    (all: Partial<TabViews>) => all[tab] ?? NOTHING_CHOSEN,
  );
  return [chosen, (change: Partial<TabViews[Name]>) => view.changeTab(tab, change)] as const;
}

/** Like `useEngine`, in the session's own worker. */
export function useTraceAnswer<A extends Area, M extends Method<A>>(
  area: A,
  method: M,
  args: Arguments<A, M> | null,
): Answer<Arguments<A, M>, Result<A, M>> {
  const { client } = useTrace();
  return useAnswer(args, (asked) => client.call(area, method, ...asked));
}
