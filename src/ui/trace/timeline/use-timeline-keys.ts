import { threadOfTrack, type TimeRange } from '../../../base/tracks';
import { useKeys } from '../../kit/use-keys';
import { showError } from '../../shell/messages';
import { useTrace } from '../session/context';
import { CPU_GROUP, type ViewStore } from '../session/view-state';
import { groupOf, type TimelineRow } from './rows';

const ZOOM_STEP = 1.4;
const PAN_STEP = 0.15;

/** Zooms about the pointer, else the selection, else the middle. */
export function zoomStep(view: ViewStore, direction: 'in' | 'out'): void {
  const { viewport, selection } = view.get();
  const inView = (ns?: number | null): ns is number =>
    ns !== null && ns !== undefined && ns >= viewport.fromNs && ns <= viewport.toNs;
  const aboutNs =
    [view.gestures.getState().hoverNs, selection?.ns].find(inView) ??
    (viewport.fromNs + viewport.toNs) / 2;
  view.zoom(direction === 'in' ? 1 / ZOOM_STEP : ZOOM_STEP, aboutNs);
}

export function useTimelineKeys(rows: TimelineRow[], slice: TimeRange | undefined): void {
  const { ask, info, view } = useTrace();
  const stepSlice = (direction: -1 | 1) => async () => {
    const { selection, viewport, colourBy } = view.get();
    const next =
      selection &&
      (await ask(
        'neighbourOf',
        selection.track,
        selection.ns ?? viewport.fromNs,
        direction,
        colourBy,
      ));
    if (next) view.goTo({ track: next.track, ns: (next.fromNs + next.toNs) / 2 });
  };
  const stepTrack = (direction: -1 | 1) => () => {
    const { selection } = view.get();
    const tracks = rows.flatMap((row) => (row.kind === 'track' ? row.track : []));
    const track = selection
      ? tracks[tracks.lastIndexOf(selection.track) + direction]
      : tracks.find((each) => threadOfTrack(each) !== undefined);
    if (track !== undefined) view.goTo({ track, ns: selection?.ns });
  };
  useKeys({
    w: () => zoomStep(view, 'in'),
    s: () => zoomStep(view, 'out'),
    a: () => view.pan(-PAN_STEP),
    d: () => view.pan(PAN_STEP),
    f: () => view.fit(slice ?? view.get().range ?? { fromNs: 0, toNs: info.durationNs }),
    0: view.fitWhole,
    m: () =>
      slice
        ? view.setRange(slice.fromNs, slice.toNs)
        : view.setRange(view.get().viewport.fromNs, view.get().viewport.toNs),
    p() {
      const { selection } = view.get();
      if (selection) view.togglePin(selection.track);
    },
    c() {
      const { selection } = view.get();
      view.toggleGroup((selection && groupOf(info, selection.track)) ?? CPU_GROUP);
    },
    ',': () => void stepSlice(-1)().catch(showError),
    '.': () => void stepSlice(1)().catch(showError),
    ArrowUp: stepTrack(-1),
    ArrowDown: stepTrack(1),
    Escape: () => (view.get().selection ? view.select(null) : view.set({ range: null })),
  });
}
