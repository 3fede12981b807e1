/** Tracks that the user asks for: plots of fields, spans between two events, and series from SQL. */
import { numberIn, plotTracks } from '../../analysis/counters/plots';
import { Series } from '../../analysis/counters/series';
import { fieldsOf } from '../../analysis/event-fields';
import { spanTracks } from '../../analysis/spans/span-tracks';
import type { Track } from '../../analysis/track';
import type { NumberSeries } from '../../base/tracks';
import type { EventPair } from '../../scenario/requests';
import type { Plot } from '../../scenario/trace';
import { currentAnalysis } from '../open-analysis';
import { spansOfPair } from '../time-queries/requests';
import { trackInfo } from './track-rows';

const EVENTS_TRIED = 20;

let plotted = new Map<string, Track[]>();

function seriesTracks({ title, points }: NumberSeries, durationNs: number): Track[] {
  const series = new Series();
  const row = { id: `series:${title}`, title } as const;
  for (const { ns, value } of points.toSorted((a, b) => a.ns - b.ns))
    if (ns >= 0 && ns <= durationNs) series.add(row, ns, value);
  return series.tracks(durationNs, { id: row.id, group: 'Plots', unit: 'number' });
}

/** Replaces those that were added before. Returns all of the trace's tracks. */
export function addTracks(
  plots: readonly Plot[],
  pair: EventPair | undefined,
  series: readonly NumberSeries[],
) {
  const analysis = currentAnalysis();
  const { schedule } = analysis;
  plotted = new Map(
    plots.map((plot) => [
      JSON.stringify(plot),
      plotted.get(JSON.stringify(plot)) ?? plotTracks(schedule.trace, plot),
    ]),
  );
  analysis.addedTracks = [
    ...[...plotted.values()].flat(),
    ...series.flatMap((each) => seriesTracks(each, schedule.trace.durationNs)),
    ...(pair
      ? spanTracks(schedule, spansOfPair(analysis, pair), `pair ${JSON.stringify(pair)}`)
      : []),
  ];
  return analysis.tracks.map(trackInfo);
}

/** By the first few events of that name. */
export function fieldNames(event: string): { name: string; isNumber: boolean }[] {
  const { schedule } = currentAnalysis();
  const { events, types } = schedule.trace;
  const isNumber = new Map<string, boolean>();
  for (let [row, tried] = [0, 0]; row < events.count && tried < EVENTS_TRIED; row++) {
    if (types[events.type[row]].name !== event) continue;
    tried++;
    for (const { name, value } of fieldsOf(schedule, row))
      isNumber.set(name, isNumber.get(name) || !Number.isNaN(numberIn(value)));
  }
  return Array.from(isNumber, ([name, number]) => ({ name, isNumber: number }));
}
