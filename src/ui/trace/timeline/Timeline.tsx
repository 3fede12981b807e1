import { useEffect, useEffectEvent, useMemo, useRef, useState } from 'react';
import { useShallow } from 'zustand/shallow';
import type { PathDetails, SliceDetails } from '../../../engine/trace-queries/slices';
import type { TrackKey } from '../../../engine/trace-queries/tracks';
import { Segmented } from '../../kit/fields';
import { remPixels, useSize } from '../../kit/use-size';
import { showError } from '../../shell/messages';
import { useGestures, useTrace, useTraceView } from '../session/context';
import { useSelectedPath, useSelectedSlice } from '../session/use-selected';
import { exportPng } from './export-png';
import { Overview } from './Overview';
import { usePalette } from './palette';
import { heightOf, matcherOf, pinnedRows, scrollingRows, visibleRows } from './rows';
import { Ruler } from './Ruler';
import styles from './Timeline.module.css';
import { Toolbar } from './Toolbar';
import { TrackCanvas } from './TrackCanvas';
import { TrackLabels } from './TrackLabels';
import { useTimelineKeys } from './use-timeline-keys';

const LABEL_REM = 11.5;
/** While a critical path shows, this many of its threads are pinned. */
const PATH_TRACKS = 7;
const CLOCKS = [
  { value: 'trace', label: 'Trace time' },
  { value: 'relative', label: 'Relative' },
];

const threadTrack = (thread: number): TrackKey => `t${thread}`;

/** The tracks that explain a slice: those of its critical path, or else its CPU and its waker. */
function contextOf(
  { thread, waker, rivals }: SliceDetails,
  path: PathDetails | undefined,
): TrackKey[] {
  if (path)
    return [thread, ...path.shares.slice(0, PATH_TRACKS).map((share) => share.thread)].map(
      threadTrack,
    );
  const cpu = rivals?.top.at(0)?.cpu ?? (waker?.thread === undefined ? waker?.cpu : undefined);
  return [
    ...(cpu === undefined ? [] : [`c${cpu}` as const]),
    ...[waker?.thread ?? [], thread].flat().map(threadTrack),
  ];
}

export function Timeline() {
  const { info, view } = useTrace();
  const choices = useTraceView(
    useShallow(({ search, order, byProcess, collapsed }) => ({
      search,
      order,
      byProcess,
      collapsed,
    })),
  );
  const pins = useTraceView((view) => view.pins);
  const showsContext = useTraceView((view) => view.showsContext);
  const reveals = useGestures((gestures) => gestures.reveals);
  const relativeTime = useTraceView((view) => view.relativeTime);
  const slice = useSelectedSlice();
  const path = useSelectedPath();
  const palette = usePalette();
  const root = useRef<HTMLElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const [measure, size] = useSize();
  const [scrollTop, setScrollTop] = useState(0);

  const rem = remPixels();
  const width = Math.max(size.width - Math.round(LABEL_REM * rem), 0);
  const scrolling = useMemo(() => scrollingRows(info, choices, rem), [info, choices, rem]);
  const context = slice && (path || showsContext) ? contextOf(slice, path) : [];
  const pinned = pinnedRows(info, [...context, ...pins.map(threadTrack)], rem, size.height);
  const rows = visibleRows({ pinned, scrolling }, scrollTop, size.height);
  useTimelineKeys(scrolling, slice);

  /** Returns false while the track is hidden; the change that this makes to show it brings another try. */
  const scrollToSelection = useEffectEvent(() => {
    const thread = info.threads[view.get().selection?.thread ?? -1];
    if (!thread || pins.includes(thread.index)) return true;
    const row = scrolling.find((other) => other.kind === 'thread' && other.thread === thread);
    if (!row) {
      if (!matcherOf(choices.search)(thread)) view.set({ search: '' });
      else if (thread.pid !== undefined) view.toggleGroup(thread.pid);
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
        onExport={() => void exportPng(root.current!, rows, palette, rem).catch(showError)}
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
            <TrackLabels rows={rows} pinnedCount={pinned.length} />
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
