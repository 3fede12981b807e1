import { lazy, useDeferredValue, useEffect } from 'react';
import { useLoading } from '../shell/loading';
import { useWorkspace } from '../shell/workspace';
import { isSameSource, useOpenTrace } from './open-trace';
import { StartPage } from './StartPage';

const importWorkbench = () => import('./TraceWorkbench');
const TraceWorkbench = lazy(importWorkbench);

export default function TraceView() {
  const trace = useOpenTrace();
  const source = useWorkspace(({ sheets }) =>
    sheets.trace?.scenario.kind === 'trace' ? sheets.trace.scenario.source : undefined,
  );
  const isLoading = useLoading(({ loading }) => loading !== undefined);
  useEffect(() => {
    // If this fails, so will showing it, and that is reported.
    if (isLoading)
      importWorkbench()
        .then(({ warmUpDrawing }) => warmUpDrawing())
        .catch(() => {});
  }, [isLoading]);
  const isOpen = trace !== null && isSameSource(source, trace.source);
  // React renders a deferred change in short tasks, and without the 300 ms for which it holds a fallback.
  const isSettled = useDeferredValue(isOpen);
  if (isOpen && isSettled) return <TraceWorkbench key={trace.id} />;
  return <StartPage awaited={source?.type === 'file' && !isOpen ? source : undefined} />;
}
