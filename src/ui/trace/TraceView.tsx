import { lazy, use, useDeferredValue, useEffect } from 'react';
import { useShallow } from 'zustand/shallow';
import { useLoading } from '../shell/loading';
import { useWorkspace } from '../shell/workspace';
import { shownScenario } from './opening/publish';
import { SessionContext } from './session/context';
import { isSameSource } from '../../base/trace-source';
import { StartPage } from './StartPage';

const loadWorkbench = () => import('./TraceWorkbench');
const TraceWorkbench = lazy(loadWorkbench);

export default function TraceView() {
  const session = use(SessionContext);
  const { source, symbolFiles } = useWorkspace(
    useShallow(() => ({
      source: shownScenario()?.source,
      symbolFiles: shownScenario()?.symbolFiles,
    })),
  );
  const isLoading = useLoading(({ loading }) => loading !== undefined);
  useEffect(() => {
    // Its code comes while the file is read. A failure shows when it is needed.
    if (isLoading) loadWorkbench().catch(() => {});
  }, [isLoading]);
  const isOpen = session !== null && isSameSource(source, session.source);
  // Deferred, so that the start page stays until the workbench's code has come.
  const isSettled = useDeferredValue(isOpen);
  if (isOpen && isSettled) return <TraceWorkbench key={session.id} />;
  return (
    <StartPage
      awaited={source?.type === 'file' && !isOpen ? { ...source, symbolFiles } : undefined}
    />
  );
}
