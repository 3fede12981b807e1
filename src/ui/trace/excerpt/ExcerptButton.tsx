import { FileDown } from 'lucide-react';
import { lazy, Suspense, useState } from 'react';
import { IconButton } from '../../kit/Button';

const ExcerptDialog = lazy(() => import('./ExcerptDialog'));

export function ExcerptButton() {
  const [isOpen, setIsOpen] = useState(false);
  return (
    <>
      <IconButton icon={FileDown} label="Save an excerpt" onClick={() => setIsOpen(true)} />
      <Suspense>{isOpen && <ExcerptDialog onClose={() => setIsOpen(false)} />}</Suspense>
    </>
  );
}
