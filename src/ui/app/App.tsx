import { Suspense } from 'react';
import { keepFocus } from '../kit/keep-focus';
import { useUncopied } from '../shell/clipboard';
import { VIEW_TITLES } from '../shell/view-titles';
import { useWorkspace } from '../shell/workspace';
import styles from './App.module.css';
import { CopyDialog } from './CopyDialog';
import { DropTarget } from './DropTarget';
import { Header } from './Header';
import { MessageBar } from './MessageBar';
import { ViewBoundary } from './ViewBoundary';
import { VIEWS } from './views';

export function App() {
  const uncopied = useUncopied().text;
  const view = useWorkspace((workspace) => workspace.view);
  const Component = VIEWS[view];
  return (
    <div ref={keepFocus} className={styles.app}>
      <title>{`${VIEW_TITLES[view]} · perfloupe`}</title>
      <Header />
      <main tabIndex={-1} data-holds-focus>
        <ViewBoundary key={view}>
          <Suspense>
            <Component />
          </Suspense>
        </ViewBoundary>
      </main>
      <MessageBar />
      <DropTarget />
      {uncopied !== undefined && <CopyDialog text={uncopied} />}
    </div>
  );
}
