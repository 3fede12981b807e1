import { lazy, Suspense, type ReactNode } from 'react';
import { SessionContext } from '../session/context';
import { useMainSession } from './main-session';
import { usePartOffer } from './part-offer';

const TooLargeDialog = lazy(() => import('./TooLargeDialog'));

/** Gives every view the main session. A file may be dropped on any, so its dialog shows in all. */
export function MainSession({ children }: { children: ReactNode }) {
  const { offer } = usePartOffer();
  return (
    <SessionContext value={useMainSession()}>
      {children}
      <Suspense>{offer && <TooLargeDialog {...offer} />}</Suspense>
    </SessionContext>
  );
}
