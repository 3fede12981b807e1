import type { AssignPlay } from '../../engine/areas/assign';
import styles from './Edges.module.css';
import { edgeMark, edgePath, type Frame } from './frame';

interface Props {
  play: AssignPlay;
  frame: Frame;
  counters: number[];
  /** The event whose edges stand out. */
  focus?: number | null;
  onEdgeClick?: (event: number, counter: number) => void;
}

/** The allowed edges, stretched between a column of events and one of counters. */
export function Edges({ play, frame, counters, focus, onEdgeClick }: Props) {
  const edges = play.order.flatMap((event, row) =>
    play.events[event].allowed.map((counter) => ({
      key: `${event}-${counter}`,
      event,
      counter,
      mark: edgeMark(frame, event, counter),
      path: edgePath(row, play.order.length, counters.indexOf(counter), counters.length),
    })),
  );
  return (
    <svg className={styles.edges} viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden>
      {edges.map(({ key, event, counter, path }) => (
        <g key={key} className={styles.allowed} data-focus={event === focus} data-edge={key}>
          <path d={path} />
          {onEdgeClick && (
            <path className={styles.target} d={path} onClick={() => onEdgeClick(event, counter)}>
              <title>Click to remove this edge</title>
            </path>
          )}
        </g>
      ))}
      {edges
        .filter(({ mark }) => mark !== 'idle')
        .map(({ key, mark, path }) => (
          <path key={`${key} ${mark}`} className={styles.marked} data-mark={mark} d={path} />
        ))}
    </svg>
  );
}
