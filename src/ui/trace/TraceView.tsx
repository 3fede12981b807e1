import { lazy, useDeferredValue, useState } from 'react';
import { useLoading } from '../shell/loading';
import { useWorkspace } from '../shell/workspace';
import { BLANK_TRACE } from './blank-trace';
import { isSameSource, useOpenTrace } from './open-trace';
import { StartPage } from './StartPage';

const TraceWorkbench = lazy(() => import('./TraceWorkbench'));

/** True from the first sign of the first trace until it shows. The page is idle then, and its code is cold. */
function useStandby(hasTrace: boolean, isShown: boolean): boolean {
  const isComing = useLoading(({ loading, isExpected }) => isExpected || loading !== undefined);
  const [standsBy, setStandsBy] = useState(false);
  if (!standsBy && isComing && !hasTrace) setStandsBy(true);
  if (standsBy && isShown) setStandsBy(false);
  return useDeferredValue(standsBy);
}

export default function TraceView() {
  const trace = useOpenTrace();
  const source = useWorkspace(({ sheets }) =>
    sheets.trace?.scenario.kind === 'trace' ? sheets.trace.scenario.source : undefined,
  );
  const isOpen = trace !== null && isSameSource(source, trace.source);
  // React renders a deferred change in short tasks, and without the 300 ms for which it holds a fallback.
  const isSettled = useDeferredValue(isOpen);
  const isShown = isOpen && isSettled;
  const standsBy = useStandby(trace !== null, isShown);
  return (
    <>
      {!isShown && <StartPage awaited={source?.type === 'file' && !isOpen ? source : undefined} />}
      {(isShown || standsBy) && (
        <TraceWorkbench key={(trace ?? BLANK_TRACE).id} isShown={isShown} />
      )}
    </>
  );
}
