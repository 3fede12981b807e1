import { useGestures, useTraceView } from '../session/context';
import { contains } from '../session/viewport';
import styles from './Timeline.module.css';

function Line({ ns, kind }: { ns: number | null | undefined; kind: 'chosen' | 'hover' }) {
  const viewport = useTraceView((view) => view.viewport);
  if (ns === null || ns === undefined || !contains(viewport, ns)) return null;
  const share = (ns - viewport.fromNs) / (viewport.toNs - viewport.fromNs);
  return <div className={styles.cursor} data-cursor={kind} style={{ left: `${100 * share}%` }} />;
}

/** A line at the chosen instant, and a faint one under the pointer. */
export function CursorLines() {
  const cursorNs = useTraceView((view) => view.cursorNs);
  const hoverNs = useGestures((gestures) => gestures.hoverNs);
  return (
    <>
      <Line ns={cursorNs} kind="chosen" />
      <Line ns={hoverNs} kind="hover" />
    </>
  );
}
