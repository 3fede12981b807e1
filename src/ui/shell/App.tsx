import { lazy, Suspense } from 'react';
import { keepFocus } from '../kit/keep-focus';
import { usePartOffer } from '../trace/part-offer';
import { useUncopied } from './clipboard';
import { CopyDialog } from './CopyDialog';
import { DropTarget } from './DropTarget';
import { Header } from './Header';
import { MessageBar } from './MessageBar';
import styles from './Shell.module.css';
import { ViewBoundary } from './ViewBoundary';
import { VIEWS } from './views';
import { useWorkspace } from './workspace';

const TooLargeDialog = lazy(() => import('../trace/TooLargeDialog'));

export function App() {
  const { offer } = usePartOffer();
  const uncopied = useUncopied().text;
  const view = useWorkspace((workspace) => workspace.view);
  const { title, Component } = VIEWS[view];
  return (
    <div ref={keepFocus} className={styles.app}>
      <title>{`${title} · perfloupe`}</title>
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
      <Suspense>{offer && <TooLargeDialog {...offer} />}</Suspense>
      {uncopied !== undefined && <CopyDialog text={uncopied} />}
    </div>
  );
}
