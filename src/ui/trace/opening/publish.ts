/** From a session's view to the workspace, which writes the address. */
import type { TraceScenario } from '../../../scenario/trace';
import { adjustScenario, currentOf, openScenario, useWorkspace } from '../../shell/workspace';
import { placeIn, type TraceSession } from '../session/session';
import { isSameSource } from '../../../base/trace-source';

export const START_PAGE: TraceScenario = { version: 1, kind: 'trace' };

let latest: TraceScenario | undefined;

export const shownScenario = () => currentOf('trace')?.scenario;

/** True once for each scenario that came from elsewhere: a link, a file or the browser's history. */
export function takeIfForeign(scenario: TraceScenario): boolean {
  const isForeign = scenario !== latest;
  latest = scenario;
  return isForeign;
}

/** Brings a session into view, as a new entry in the browser's history unless the address points into it already. */
export function showSession(session: TraceSession): void {
  const isAddressed =
    useWorkspace.getState().view === 'trace' &&
    isSameSource(shownScenario()?.source, session.source);
  (isAddressed ? adjustScenario : openScenario)((latest = placeIn(session)));
}

export function publishChanges(session: TraceSession): void {
  let recordedJumps = 0;
  session.view.store.subscribe(() => {
    if (!isSameSource(shownScenario()?.source, session.source)) return;
    const { jumps } = session.view.gestures.getState();
    const publish = jumps > recordedJumps ? openScenario : adjustScenario;
    recordedJumps = jumps;
    publish((latest = placeIn(session)));
  });
}
