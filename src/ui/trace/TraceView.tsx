import { lazy, use, useDeferredValue } from 'react';
import { useWorkspace } from '../shell/workspace';
import { SessionContext } from './session/context';
import { isSameSource } from './session/source';
import { StartPage } from './StartPage';

const TraceWorkbench = lazy(() => import('./TraceWorkbench'));

export default function TraceView() {
  const session = use(SessionContext);
  const source = useWorkspace(({ sheets }) =>
    sheets.trace?.scenario.kind === 'trace' ? sheets.trace.scenario.source : undefined,
  );
  const isOpen = session !== null && isSameSource(source, session.source);
  // Deferred, so that the start page stays until the workbench's code has come.
  const isSettled = useDeferredValue(isOpen);
  if (isOpen && isSettled) return <TraceWorkbench key={session.id} />;
  return <StartPage awaited={source?.type === 'file' && !isOpen ? source : undefined} />;
}
