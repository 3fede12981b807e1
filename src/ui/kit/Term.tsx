import { Tooltip } from 'radix-ui';
import type { ReactNode } from 'react';
import styles from './Term.module.css';

/** A term of art, with a sentence or two that explain it on hover or focus. */
export function Term({ hint, children }: { hint: ReactNode; children: ReactNode }) {
  return (
    <Tooltip.Provider delayDuration={200}>
      <Tooltip.Root>
        <Tooltip.Trigger asChild>
          {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- focus is how keys reach the hint */}
          <span className={styles.term} tabIndex={0}>
            {children}
          </span>
        </Tooltip.Trigger>
        <Tooltip.Portal
          container={document.querySelector('dialog[open]') ?? document.querySelector('main')}
        >
          <Tooltip.Content className={styles.hint} sideOffset={4} collisionPadding={8}>
            {hint}
          </Tooltip.Content>
        </Tooltip.Portal>
      </Tooltip.Root>
    </Tooltip.Provider>
  );
}
