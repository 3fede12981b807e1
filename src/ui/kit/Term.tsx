import { Tooltip } from 'radix-ui';
import { useCallback, useRef, useState, type ReactNode } from 'react';
import { ABOVE, placeHint, WINDOW_MARGIN } from './hint-placement';
import styles from './Term.module.css';

/** A term of art, with a sentence or two that explain it on hover or focus. */
export function Term({ hint, children }: { hint: ReactNode; children: ReactNode }) {
  const term = useRef<HTMLSpanElement>(null);
  const [placement, setPlacement] = useState(ABOVE);
  const place = useCallback((shown: Element | null) => {
    if (shown && term.current) setPlacement(placeHint(term.current, shown));
  }, []);
  return (
    <Tooltip.Provider delayDuration={200}>
      <Tooltip.Root>
        <Tooltip.Trigger asChild>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- focus is how keys reach the hint */}
          <span ref={term} className={styles.term} tabIndex={0}>
            {children}
          </span>
        </Tooltip.Trigger>
        <Tooltip.Portal
          container={document.querySelector('dialog[open]') ?? document.querySelector('main')}
        >
          <Tooltip.Content
            className={styles.hint}
            ref={place}
            collisionPadding={WINDOW_MARGIN}
            {...placement}
          >
            {hint}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
