import type { ReactNode } from 'react';
import { formatDuration, formatPercent } from '../../../base/units';
import { cssColour } from '../common/labels';
import styles from './Side.module.css';

interface ShareBarProps {
  children: ReactNode;
  /** What the share is made of. A colour is a token of the theme. */
  parts: readonly { ns: number; colour: string; title?: string }[];
  wholeNs: number;
}

/** A name, its time, and a bar for its share of the whole. */
export function ShareBar({ children, parts, wholeNs }: ShareBarProps) {
  const ns = parts.reduce((total, part) => total + part.ns, 0);
  return (
    <div className={styles.share}>
      <span>{children}</span>
      <span>{formatDuration(ns)}</span>
      <span>{formatPercent(ns / wholeNs)}</span>
      <div>
        {parts.map(({ ns: partNs, colour, title }) => (
          <i
            key={colour}
            title={title}
            style={{ width: `${(100 * partNs) / wholeNs}%`, background: cssColour(colour) }}
          />
        ))}
      </div>
    </div>
  );
}
