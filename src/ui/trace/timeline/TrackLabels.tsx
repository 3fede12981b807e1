import { ChevronDown, ChevronRight, Pin } from 'lucide-react';
import { formatCount, plural } from '../../../base/units';
import { ThreadName } from '../common/labels';
import { useTrace, useTraceView } from '../session/context';
import { CPU_GROUP, type TimelineRow } from './rows';
import styles from './Timeline.module.css';

function Label({ row }: { row: TimelineRow }) {
  const { view } = useTrace();
  const thread = row.kind === 'thread' ? row.thread.index : -1;
  const isSelected = useTraceView((view) => view.selection?.thread === thread);
  const isPinned = useTraceView((view) => view.pins.includes(thread));
  const box = {
    className: styles.label,
    style: { top: row.top, height: row.height },
    'data-kind': row.kind,
  };
  if (row.kind === 'cpu') return <div {...box} data-nested>{`CPU ${row.cpu}`}</div>;
  if (row.kind === 'unrecorded') return <div {...box} data-nested>{`CPU ${row.cpus}`}</div>;
  if (row.kind === 'group') {
    const Chevron = row.isCollapsed ? ChevronRight : ChevronDown;
    return (
      <div {...box}>
        <button
          tabIndex={-1}
          aria-expanded={!row.isCollapsed}
          onClick={() => view.toggleGroup(row.group)}
        >
          <Chevron aria-hidden />
          <bdi>{row.title}</bdi>{' '}
          <small>
            {row.group === CPU_GROUP
              ? formatCount(row.size)
              : `${row.group} · ${plural(row.size, 'thread')}`}
          </small>
        </button>
      </div>
    );
  }
  const { name, tid } = row.thread;
  return (
    <div {...box} data-nested={row.isNested} data-selected={isSelected}>
      <button tabIndex={-1} title={`${name} ${tid}`} onClick={() => view.select({ thread })}>
        <ThreadName thread={thread} />
      </button>
      <button
        tabIndex={-1}
        className={styles.pin}
        aria-label={`Pin ${name}`}
        aria-pressed={isPinned}
        onClick={() => view.togglePin(thread)}
      >
        <Pin aria-hidden />
      </button>
    </div>
  );
}

/** Its buttons are out of the tab order: there can be thousands, and the timeline's keys do their work. */
export function TrackLabels({ rows, pinnedCount }: { rows: TimelineRow[]; pinnedCount: number }) {
  return (
    <div className={styles.labels}>
      {rows.map((row, index) => (
        <Label
          key={`${row.kind === 'group' ? row.group : row.kind === 'unrecorded' ? row.kind : row.track} ${index >= rows.length - pinnedCount}`}
          row={row}
        />
      ))}
    </div>
  );
}
