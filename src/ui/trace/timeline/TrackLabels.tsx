import { ChevronDown, ChevronRight, Pin, X } from 'lucide-react';
import { TrackName, trackTitle } from '../common/labels';
import { isAdded, removeAdded } from '../session/added-tracks';
import { useTrace, useTraceView } from '../session/context';
import type { TimelineRow } from './rows';
import styles from './Timeline.module.css';

function Label({ row }: { row: TimelineRow }) {
  const { info, view } = useTrace();
  const track = row.kind === 'track' ? row.track : undefined;
  const isSelected = useTraceView((view) => view.selection?.track === track);
  const isPinned = useTraceView((view) => track !== undefined && view.pins.includes(track));
  const box = {
    className: styles.label,
    style: { top: row.top, height: row.height },
    'data-kind': track?.split(':')[0] ?? row.kind,
  };
  if (row.kind === 'unrecorded') return <div {...box} data-nested>{`CPU ${row.cpus}`}</div>;
  if (row.kind === 'group') {
    const Chevron = row.isCollapsed ? ChevronRight : ChevronDown;
    return (
      <div {...box}>
        <button
          tabIndex={-1}
          title={`${row.title} ${row.detail}`}
          aria-expanded={!row.isCollapsed}
          onClick={() => view.toggleGroup(row.group)}
        >
          <Chevron aria-hidden />
          <bdi>{row.title}</bdi> <small>{row.detail}</small>
        </button>
      </div>
    );
  }
  const title = trackTitle(info, row.track);
  return (
    <div {...box} data-nested={row.isNested} data-selected={isSelected}>
      <button tabIndex={-1} title={title} onClick={() => view.select({ track: row.track })}>
        <TrackName track={row.track} />
      </button>
      {isAdded(row.track) && (
        <button
          tabIndex={-1}
          className={styles.pin}
          aria-label={`Remove ${title}`}
          onClick={() => removeAdded(view, row.track)}
        >
          <X aria-hidden />
        </button>
      )}
      <button
        tabIndex={-1}
        className={styles.pin}
        aria-label={`Pin ${title}`}
        aria-pressed={isPinned}
        onClick={() => view.togglePin(row.track)}
      >
        <Pin aria-hidden />
      </button>
    </div>
  );
}

const idOf = (row: TimelineRow) =>
  row.kind === 'group' ? row.group : row.kind === 'track' ? row.track : row.kind;

/** Its buttons are out of the tab order: there can be thousands, and the timeline's keys do their work. */
export function TrackLabels({ rows }: { rows: TimelineRow[] }) {
  // A pinned track shows twice, so its key counts its rows.
  const keyOf = (row: TimelineRow, index: number) =>
    `${idOf(row)} ${rows.slice(0, index).filter((other) => idOf(other) === idOf(row)).length}`;
  return (
    <div className={styles.labels}>
      {rows.map((row, index) => (
        <Label key={keyOf(row, index)} row={row} />
      ))}
    </div>
  );
}
