import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { useKeys } from '../../kit/use-keys';
import { showError } from '../../shell/messages';
import { useTrace } from '../open-trace';
import {
  fit,
  goTo,
  pan,
  select,
  setRange,
  toggleGroup,
  togglePin,
  useTraceView,
  zoom,
} from '../view-state';
import { CPU_GROUP, type TimelineRow } from './rows';

const ZOOM_STEP = 1.4;
const PAN_STEP = 0.15;

/** Zooms about the pointer, else the selection, else the middle. */
export function zoomStep(direction: 'in' | 'out', followsPointer = true): void {
  const { viewport, cursorNs, selection } = useTraceView.getState();
  const inView = (ns?: number | null): ns is number =>
    ns !== null && ns !== undefined && ns >= viewport.fromNs && ns <= viewport.toNs;
  const aboutNs =
    [followsPointer ? cursorNs : null, selection?.ns].find(inView) ??
    (viewport.fromNs + viewport.toNs) / 2;
  zoom(direction === 'in' ? 1 / ZOOM_STEP : ZOOM_STEP, aboutNs);
}

export function fitWhole(): void {
  fit({ fromNs: 0, toNs: useTraceView.getState().durationNs });
}

export function useTimelineKeys(rows: TimelineRow[], slice: SliceDetails | undefined): void {
  const { ask, info } = useTrace();
  const view = () => useTraceView.getState();
  const stepSlice = (direction: -1 | 1) => async () => {
    const { selection, viewport } = view();
    const next =
      selection &&
      (await ask('neighbourOf', selection.thread, selection.ns ?? viewport.fromNs, direction));
    if (next) goTo({ thread: next.thread, ns: (next.fromNs + next.toNs) / 2 });
  };
  const stepTrack = (direction: -1 | 1) => () => {
    const { selection } = view();
    const threads = rows.flatMap((row) => (row.kind === 'thread' ? row.thread.index : []));
    const thread = threads[selection ? threads.indexOf(selection.thread) + direction : 0];
    if (thread !== undefined) goTo({ thread, ns: selection?.ns });
  };
  const selectedThread = () => view().selection?.thread;
  useKeys({
    w: () => zoomStep('in'),
    s: () => zoomStep('out'),
    a: () => pan(-PAN_STEP),
    d: () => pan(PAN_STEP),
    f: () => fit(slice ?? view().range ?? { fromNs: 0, toNs: info.durationNs }),
    0: fitWhole,
    m: () =>
      slice
        ? setRange(slice.fromNs, slice.toNs)
        : setRange(view().viewport.fromNs, view().viewport.toNs),
    p() {
      const thread = selectedThread();
      if (thread !== undefined) togglePin(thread);
    },
    c: () => toggleGroup(info.threads[selectedThread() ?? -1]?.pid ?? CPU_GROUP),
    ',': () => void stepSlice(-1)().catch(showError),
    '.': () => void stepSlice(1)().catch(showError),
    ArrowUp: stepTrack(-1),
    ArrowDown: stepTrack(1),
    Escape: () => (view().selection ? select(null) : useTraceView.setState({ range: null })),
  });
}
