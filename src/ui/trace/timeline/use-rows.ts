import { useMemo } from 'react';
import { useShallow } from 'zustand/shallow';
import { threadMatcher } from '../../../base/thread-search';
import { cpuTrack, threadTrack, type TrackId } from '../../../base/tracks';
import type { PathDetails } from '../../../engine/trace-queries/paths';
import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { selectedThreadOf } from '../session/view-state';
import { pinnedRows, scrollingRows, type Layout } from './rows';

/** While a critical path shows, this many of its threads are pinned. */
const PATH_TRACKS = 7;
const NO_TRACKS: TrackId[] = [];

/** The tracks that explain a slice: those of its critical path, or else its CPU and its waker. */
function contextOf(
  { thread, waker, rivals }: SliceDetails,
  path: PathDetails | undefined,
): TrackId[] {
  if (path)
    return [thread, ...path.shares.slice(0, PATH_TRACKS).map((share) => share.thread)].map(
      threadTrack,
    );
  const cpu = rivals?.top.at(0)?.cpu ?? (waker?.thread === undefined ? waker?.cpu : undefined);
  return [
    ...(cpu === undefined ? [] : [cpuTrack(cpu)]),
    ...[waker?.thread ?? [], thread].flat().map(threadTrack),
  ];
}

/** The timeline's rows for the view's state, in a window of that height. */
export function useRows(
  slice: SliceDetails | undefined,
  path: PathDetails | undefined,
  rem: number,
  height: number,
): Layout {
  const { info } = useTrace();
  const choices = useTraceView(
    useShallow(({ search, order, byProcess, collapsed }) => ({
      search,
      order,
      byProcess,
      collapsed,
    })),
  );
  const pins = useTraceView((view) => view.pins);
  const range = useTraceView((view) => view.range);
  const showsContext = useTraceView((view) => view.showsContext);
  // A selected thread that the search hides is pinned, so that the scope need not change.
  const hidden = useTraceView((view) => {
    const thread = selectedThreadOf(view);
    if (thread === undefined) return undefined;
    return threadMatcher(view.search)?.(info.threads[thread]) === false
      ? threadTrack(thread)
      : undefined;
  });
  const statsInRange = useTraceAnswer('trace', 'statsIn', range && [range]).value;
  const stats = (range && statsInRange) ?? info.stats;
  const { pinned, overflow } = useMemo(() => {
    const context = slice && (path || showsContext) ? contextOf(slice, path) : [];
    return pinnedRows(
      info,
      { context: hidden ? [...context, hidden] : context, pins },
      rem,
      height,
    );
  }, [info, slice, path, showsContext, hidden, pins, rem, height]);
  // Most selections leave the scrolling rows as they are, and there may be tens of thousands.
  const scrollingPins = overflow.length > 0 ? overflow : NO_TRACKS;
  const scrolling = useMemo(
    () => scrollingRows(info, choices, { stats, overflow: scrollingPins }, rem),
    [info, choices, stats, scrollingPins, rem],
  );
  return { pinned, scrolling };
}
