import type { GlossaryEntry } from '../../models/counters/glossary/glossary';
import styles from './Glossary.module.css';

export function EntryText({ entry: { name, meaning, facts } }: { entry: GlossaryEntry }) {
  return (
    <span className={styles.entry}>
      <span>
        <code>{name}</code> {meaning}
      </span>
      <small>{facts}</small>
    </span>
  );
}
