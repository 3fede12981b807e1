import { shallow } from 'zustand/shallow';
import type { TraceScenario } from '../../../scenario/trace';
import { dismissMessage, showError } from '../../shell/messages';
import { useWorkspace } from '../../shell/workspace';
import { cancelLoad } from '../session/load';
import { isSameSource } from '../../../base/trace-source';
import { viewOfScenario } from '../session/view-scenario';
import { loadMain, openedEarlier, useMainSession } from './main-session';
import { shownScenario, takeIfForeign } from './publish';
import { fetchSample } from './samples';

/** A user's own file cannot be fetched: the start page asks for it. */
async function follow(scenario: TraceScenario): Promise<void> {
  const { source } = scenario;
  const open = useMainSession.getState();
  const known = openedEarlier(source);
  cancelLoad();
  if (source) dismissMessage();
  if (open && isSameSource(source, open.source) && shallow(scenario.filter, open.filter)) {
    open.view.replace(viewOfScenario(scenario, open.info));
  } else if (known) {
    await loadMain(known.source.name, known.files, () => ({ ...scenario, source: known.source }));
  } else if (source && source.type !== 'file') {
    const { name } = source;
    const files =
      source.type === 'text'
        ? [{ name, blob: new Blob([source.text]) }]
        : fetchSample(name).then((file) => [file]);
    await loadMain(name, files, () => ({ ...scenario, source }));
  }
}

/** Makes the main session go where a link, a scenario file or the browser's history says. */
export function followTraceLinks(): void {
  useWorkspace.subscribe(() => {
    const scenario = shownScenario();
    if (scenario && takeIfForeign(scenario)) follow(scenario).catch(showError);
  });
}
