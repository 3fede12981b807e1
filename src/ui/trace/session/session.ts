import type { Arguments, Method, Result } from '../../../engine/areas';
import type { NamedBlob } from '../../../engine/blob-host';
import type { TraceInfo } from '../../../engine/trace-queries/info';
import type { TraceSource } from '../../../base/trace-source';
import type { TraceScenario } from '../../../scenario/trace';
import type { EngineClient } from '../../worker/engine-client';
import { scenarioOfView, viewOfScenario } from './view-scenario';
import { createViewStore, type ViewStore } from './view-state';

/** A scenario that names its trace, unlike the start page's. */
export type TracePlace = TraceScenario & { source: TraceSource };

/** One open trace. Sessions share nothing, so any number can be open. */
export interface TraceSession {
  /** Differs for each load, so that components can start afresh. */
  id: number;
  info: TraceInfo;
  source: TraceSource;
  filter: TraceScenario['filter'];
  files: NamedBlob[];
  /** The worker that holds the trace. Ending it closes the session. */
  client: EngineClient;
  ask: <M extends Method<'trace'>>(
    method: M,
    ...args: Arguments<'trace', M>
  ) => Promise<Result<'trace', M>>;
  view: ViewStore;
}

let nextId = 0;

export function createSession(
  loaded: Pick<TraceSession, 'info' | 'files' | 'client'>,
  place: TracePlace,
): TraceSession {
  const { info, client } = loaded;
  // A link has a view of its own, which an excerpt's gives way to.
  const view = place.viewport ? place : { ...info.excerpt?.view, ...place };
  return {
    ...loaded,
    id: nextId++,
    source: place.source,
    filter: place.filter,
    ask: (method, ...args) => client.call('trace', method, ...args),
    view: createViewStore(viewOfScenario(view, info), info.durationNs),
  };
}

/** The same trace and view, with more names. Its new id makes every component ask again. */
export function withSymbols(
  session: TraceSession,
  info: TraceInfo,
  added: NamedBlob[],
): TraceSession {
  session.view.set({ symbolFiles: info.symbolFiles });
  return { ...session, id: nextId++, info, files: [...session.files, ...added] };
}

/** What a link to the session's present view holds. */
export function placeIn({ view, source, filter, info }: TraceSession): TracePlace {
  return { version: 1, kind: 'trace', source, filter, ...scenarioOfView(view.get(), info) };
}
