import { useEffect, useEffectEvent, useRef, useState } from 'react';
import { Segmented } from '../../kit/fields';
import { remPixels, useSize } from '../../kit/use-size';
import { showError } from '../../shell/messages';
import { useGestures, useTrace, useTraceView } from '../session/context';
import { useSelectedPath, useSelectedPoint, useSelectedSlice } from '../session/use-selected';
import { exportPng } from './export-png';
import { Overview } from './Overview';
import { usePalette } from './palette';
import { groupOf, heightOf, visibleRows, type TimelineRow } from './rows';
import { Ruler } from './Ruler';
import styles from './Timeline.module.css';
import { Toolbar } from './Toolbar';
import { TrackCanvas } from './TrackCanvas';
import { TrackLabels } from './TrackLabels';
import { useRows } from './use-rows';
import { useTimelineKeys } from './use-timeline-keys';

const LABEL_REM = 11.5;
const CLOCKS = [
  { value: 'trace', label: 'Trace time' },
  { value: 'relative', label: 'Relative' },
];

export function Timeline() {
  const session = useTrace();
  const { info, view } = session;
  const reveals = useGestures((gestures) => gestures.reveals);
  const relativeTime = useTraceView((view) => view.relativeTime);
  const slice = useSelectedSlice();
  const point = useSelectedPoint();
  const path = useSelectedPath();
  const palette = usePalette();
  const root = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [measure, size] = useSize();
  const [scrollTop, setScrollTop] = useState(0);

  const rem = remPixels();
  const width = Math.max(size.width - Math.round(LABEL_REM * rem), 0);
  const { pinned, scrolling } = useRows(slice, path, rem, size.height);
  const rows = visibleRows({ pinned, scrolling }, scrollTop, size.height);
  useTimelineKeys(scrolling, slice ?? point);

  /** Returns false while the track is hidden; the change that this makes to show it brings another try. */
  const scrollToSelection = useEffectEvent(() => {
    const { selection, collapsed } = view.get();
    const track = selection?.track;
    const isIts = (row: TimelineRow) => row.kind === 'track' && row.track === track;
    if (!track || pinned.some(isIts)) return true;
    const row = scrolling.find(isIts);
    if (!row) {
      const group = groupOf(info, track);
      if (group === undefined || !collapsed.includes(group)) return true;
      view.toggleGroup(group);
      return false;
    }
    const room = size.height - heightOf(pinned);
    const isInView = row.top >= scrollTop && row.top + row.height <= scrollTop + room;
    if (!isInView) scroller.current?.scrollTo({ top: row.top - room / 2 });
    return true;
  });
  const revealed = useRef(0);
  useEffect(() => {
    if (size.height > 0 && revealed.current !== reveals && scrollToSelection())
      revealed.current = reveals;
  }, [reveals, scrolling, size.height]);

  return (
    <section ref={root} className={styles.timeline} aria-label="Timeline">
      <Toolbar
        onExport={() => void exportPng(root.current!, session, rows, palette, rem).catch(showError)}
      />
      <div
        className={styles.scales}
        style={{ gridTemplateColumns: `${size.width - width}px auto` }}
      >
        <p>{info.hasSwitches ? 'Busy CPUs, whole trace' : 'Busy CPUs: not recorded'}</p>
        <Overview width={width} rem={rem} />
        <Segmented
          label="Ruler"
          options={CLOCKS}
          value={relativeTime ? 'relative' : 'trace'}
          onChange={(clock) => view.set({ relativeTime: clock === 'relative' })}
        />
        <Ruler width={width} rem={rem} />
      </div>
      <div className={styles.body}>
        <div
          ref={scroller}
          className={styles.scroller}
          // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
          tabIndex={0}
          role="group"
          aria-label="Tracks"
          onScroll={({ currentTarget }) => setScrollTop(currentTarget.scrollTop)}
        >
          <div ref={measure} className={styles.window}>
            <TrackLabels rows={rows} />
            <TrackCanvas {...{ rows, width, rem, slice, path }} height={size.height} />
            {pinned.length > 0 && (
              <div className={styles.pinnedEdge} style={{ top: heightOf(pinned) }} />
            )}
          </div>
          <div
            style={{ height: Math.max(heightOf(pinned) + heightOf(scrolling) - size.height, 0) }}
          />
        </div>
      </div>
    </section>
  );
}
