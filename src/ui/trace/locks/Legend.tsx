import { Term } from '../../kit/Term';
import styles from './Graph.module.css';

const ENTRIES = [
  {
    tint: 'waits',
    name: 'waits for',
    hint: 'The figure is the time that the thread waited: in all, open waits included, or at an instant so far.',
  },
  {
    tint: 'holds',
    evidence: 'read',
    name: 'owner, read',
    hint: "The owner was read from the lock's own word. The figure is the time that others spent waiting while it held the lock.",
  },
  {
    tint: 'holds',
    evidence: 'inferred',
    name: 'inferred',
    hint: 'The owner is taken to be the next thread to wake a waiter, or the last to take the lock while others went on waiting.',
  },
  {
    tint: 'unknown',
    name: 'unknown',
    hint: 'Nothing shows who held it. A waiter that only spins is woken by nobody.',
  },
];

export function Legend() {
  return (
    <ul className={styles.legend}>
      {ENTRIES.map(({ tint, evidence, name, hint }) => (
        <li key={name}>
          <svg
            viewBox="0 0 24 6"
            className={styles.edge}
            data-tint={tint}
            data-evidence={evidence}
            aria-hidden
          >
            <path className={styles.line} d="M0,3 H24" strokeWidth={2.5} />
          </svg>
          <Term hint={hint}>{name}</Term>
        </li>
      ))}
    </ul>
  );
}
