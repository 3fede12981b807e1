import { shallow } from 'zustand/shallow';
import type { TraceScenario } from '../../../scenario/trace';
import { dismissMessage, showError } from '../../shell/messages';
import { useWorkspace } from '../../shell/workspace';
import { cancelLoad } from '../session/load';
import { isSameSource } from '../../../base/trace-source';
import { viewOfScenario } from '../session/view-scenario';
import {
  loadMain,
  openedEarlier,
  swapSessions,
  useMainSession,
  useOtherSession,
} from './main-session';
import { filesOf } from './other-session';
import { shownScenario, takeIfForeign } from './publish';

/** A user's own file cannot be fetched: the start page asks for it. */
async function follow(scenario: TraceScenario): Promise<void> {
  const { source } = scenario;
  cancelLoad();
  if (source) dismissMessage();
  const other = useOtherSession.getState();
  if (
    other &&
    !scenario.filter &&
    isSameSource(source, other.source) &&
    !isSameSource(source, useMainSession.getState()?.source)
  )
    swapSessions();
  const open = useMainSession.getState();
  if (open && isSameSource(source, open.source) && shallow(scenario.filter, open.filter)) {
    open.view.replace(viewOfScenario(scenario, open.info));
    return;
  }
  const files = source && filesOf(source);
  if (source && files)
    await loadMain(source.name, files, () => ({
      ...scenario,
      source: openedEarlier(source)?.source ?? source,
    }));
}

/** Makes the main session go where a link, a scenario file or the browser's history says. */
export function followTraceLinks(): void {
  useWorkspace.subscribe(() => {
    const scenario = shownScenario();
    if (scenario && takeIfForeign(scenario)) follow(scenario).catch(showError);
  });
}
