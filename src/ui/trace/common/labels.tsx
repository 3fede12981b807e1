import type { State } from '../../../base/thread-state';
import { formatTimestamp } from '../../../base/units';
import { Button } from '../../kit/Button';
import { useTrace, useTraceView } from '../session/context';
import styles from './labels.module.css';
import { lookOf } from './states';

export function Swatch({ colour, height = 1 }: { colour: string; height?: number }) {
  return (
    <span
      className={styles.swatch}
      style={{ background: colour, height: `${Math.max(height, 0.15) * 0.85}em` }}
    />
  );
}

export function StateLabel({ state }: { state: State }) {
  const { colour, height, label } = lookOf(state);
  return (
    <span>
      <Swatch colour={colour} height={height} />
      {label}
    </span>
  );
}

export function ThreadName({ thread }: { thread: number }) {
  const { name, tid } = useTrace().info.threads[thread];
  return (
    <>
      <bdi>{name}</bdi> <span className={styles.tid}>{tid}</span>
    </>
  );
}

/** Goes to what the thread was doing at `ns`. */
export function ThreadLink({ thread, ns }: { thread: number; ns?: number }) {
  const { view } = useTrace();
  return (
    <Button variant="link" onClick={() => view.goTo({ thread, ns })}>
      <ThreadName thread={thread} />
    </Button>
  );
}

/** Prints times in seconds, on the trace's clock or from its start, as the ruler does. */
export function useClock() {
  const { baseNs } = useTrace().info;
  const relativeTime = useTraceView((view) => view.relativeTime);
  return (ns: number, decimals?: number) =>
    formatTimestamp(relativeTime ? 0n : baseNs, ns, decimals);
}
