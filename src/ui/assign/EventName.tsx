import styles from './EventName.module.css';

const TAIL = 8;

/** A long name loses its middle, since related events differ at the end. */
export function EventName({ name }: { name: string }) {
  const letters = Array.from(name);
  const cut = letters.length > 2 * TAIL ? letters.length - TAIL : letters.length;
  return (
    <span className={styles.name}>
      <span>{letters.slice(0, cut).join('')}</span>
      {letters.slice(cut).join('')}
    </span>
  );
}
