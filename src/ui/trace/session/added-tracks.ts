import { useMemo } from 'react';
import type { NumberSeries, TrackId } from '../../../base/tracks';
import type { Plot } from '../../../scenario/trace';
import { useGestures, useTrace, useTraceAnswer, useTraceView } from './context';
import type { TraceSession } from './session';
import type { ViewStore } from './view-state';

const NO_PLOTS: Plot[] = [];

const plotRow = ({ event, field }: Plot): TrackId => `plot:${event}.${field}`;

/** Pins the row, since it would lie below the CPUs. */
function show(view: ViewStore, track: TrackId): void {
  view.set({ pins: [...new Set([...view.get().pins, track])], maximised: false });
}

export function addPlot(view: ViewStore, plot: Plot): void {
  const others = (view.get().plots ?? []).filter((other) => plotRow(other) !== plotRow(plot));
  view.set({ plots: [...others, plot] });
  show(view, plotRow(plot));
}

/** Draws numbers as a track, in place of one with the same title. No link holds them. */
export function addSeries(view: ViewStore, added: NumberSeries): void {
  view.gestures.setState(({ series }) => ({
    series: [...series.filter(({ title }) => title !== added.title), added],
  }));
  show(view, `series:${added.title}`);
}

export const isAdded = (track: TrackId) => /^(plot|series):/.test(track);

export function removeAdded(view: ViewStore, track: TrackId): void {
  const { plots, pins, selection } = view.get();
  view.set({
    plots: plots?.filter((plot) => plotRow(plot) !== track),
    pins: pins.filter((pin) => pin !== track),
  });
  view.gestures.setState(({ series }) => ({
    series: series.filter(({ title }) => `series:${title}` !== track),
  }));
  if (selection?.track === track) view.select(null);
}

/** The session, with the tracks that its view has asked for among its own. */
export function useAddedTracks(): TraceSession {
  const session = useTrace();
  const plots = useTraceView((view) => view.plots ?? NO_PLOTS);
  const pair = useTraceView(({ requests }) =>
    requests?.source === 'pair' ? requests.pair : undefined,
  );
  const series = useGestures((gestures) => gestures.series);
  const hasAny = plots.length + series.length > 0 || pair !== undefined;
  const tracks = useTraceAnswer('trace', 'addTracks', hasAny ? [plots, pair, series] : null).value;
  return useMemo(
    () => (hasAny && tracks ? { ...session, info: { ...session.info, tracks } } : session),
    [session, hasAny, tracks],
  );
}
