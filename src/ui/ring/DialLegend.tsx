import type { ReactNode } from 'react';
import { formatCount } from '../../base/units';
import type { Picture } from '../../models/ring/picture';
import { Term } from '../kit/Term';
import styles from './Dial.module.css';

const line = (className: string, strokeWidth?: number) => (
  <path d="M0 6h16" className={className} strokeWidth={strokeWidth} />
);

interface Entry {
  name: string;
  hint: string;
  symbol: ReactNode;
}

const BLOCK_ENTRIES: Entry[] = [
  {
    name: 'hardware',
    hint: 'Where the next sample goes. It stays put while that block is full.',
    symbol: <path d="M8 0l5 12h-10z" className={styles.hand} />,
  },
  {
    name: 'unread samples',
    hint: 'Slots that the hardware has written and nobody has consumed yet.',
    symbol: line(styles.fresh, 12),
  },
  {
    name: 'f: full',
    hint: 'The hardware sets f with a block’s last entry. Only the driver clears it.',
    symbol: line(styles.full),
  },
  {
    name: 'a: alert wanted',
    hint: 'When a block with a=1 fills, the hardware requests an interrupt.',
    symbol: <circle cx={8} cy={6} r={3.5} className={styles.alert} />,
  },
  {
    name: '+n: overflow',
    hint: 'Samples dropped because the hardware found this block still full.',
    symbol: line(styles.overflowing, 12),
  },
];

const AUX_ENTRIES: Entry[] = [
  {
    name: 'published',
    hint: 'From the tail to the head: blocks that the reader may copy.',
    symbol: line(styles.published),
  },
  {
    name: 'ready',
    hint: 'From the head to the empty mark: blocks that the driver has reset for the hardware.',
    symbol: line(styles.ready),
  },
  {
    name: 'stale',
    hint: 'Published, although not all its slots hold a new sample.',
    symbol: <path d="M0 6h16" strokeWidth={12} stroke="url(#ring-stale)" />,
  },
];

export function DialLegend({ picture: { aux, blocks, sectors } }: { picture: Picture }) {
  const perSector = blocks / sectors.length;
  return (
    <ul className={styles.legend} aria-label="Legend">
      {[...BLOCK_ENTRIES, ...(aux ? AUX_ENTRIES : [])].map(({ name, hint, symbol }) => (
        <li key={name}>
          <svg viewBox="0 0 16 12" aria-hidden>
            {symbol}
          </svg>
          <Term hint={hint}>{name}</Term>
        </li>
      ))}
      {perSector > 1 && (
        <li>
          A sector is {Number.isInteger(perSector) ? '' : '≈'}
          {formatCount(perSector)} blocks
        </li>
      )}
    </ul>
  );
}
