// What the view needs of a whole run. Like a picture, it stays small however long the run is.
import type { Timed } from '../../scenario/ring';
import type { RingEvent } from './events';
import { samplesUntilChange } from './hardware';
import { hasEffect } from './ops';
import type { Playback } from './playback';
import { headerOf } from './ring';
import { verdictOf } from './verdict';

const PLOT_COLUMNS = 400;
const MAX_SETBACKS = 400;

export interface PlotPoint {
  position: number;
  /** Microseconds in a timed run, else the position. */
  x: number;
  fill: number;
  lost: number;
}

function isSetback(event: RingEvent): boolean {
  if (event.kind === 'sample') return event.lost + event.overwritten > 0;
  return ['retry', 'already-full', 'begin-full', 'begin-nested', 'no-room'].includes(event.kind);
}

/** The positions of losses, retries and failures: at most one for each stretch of the slider. */
function setbacksOf({ steps }: Playback): number[] {
  const firstOfStretch = new Map<number, number>();
  steps.forEach(({ event }, index) => {
    const stretch = Math.floor((index * MAX_SETBACKS) / steps.length);
    if (isSetback(event) && !firstOfStretch.has(stretch)) firstOfStretch.set(stretch, index + 1);
  });
  return [...firstOfStretch.values()];
}

/** Keeps the first, emptiest, fullest and last point of each column, so that no peak is lost. */
function thin(points: PlotPoint[], width: number): PlotPoint[] {
  const columns: PlotPoint[][] = [];
  for (const point of points) {
    const column = (columns[Math.floor((point.x * PLOT_COLUMNS) / width)] ??= [
      point,
      point,
      point,
    ]);
    if (point.fill < column[1].fill) column[1] = point;
    if (point.fill > column[2].fill) column[2] = point;
    column[3] = point;
  }
  return [...new Set(columns.flat())].sort((a, b) => a.position - b.position);
}

function plotOf({ steps, timesUs, ending }: Playback, durationUs: number | undefined): PlotPoint[] {
  const points = steps.map(({ op, fill, lost }, index) => ({
    position: index + 1,
    x: timesUs?.[op] ?? index + 1,
    fill,
    lost,
  }));
  const width = durationUs ?? Math.max(steps.length, 1);
  const plot = [{ position: 0, x: 0, fill: 0, lost: 0 }, ...thin(points, width)];
  const last = plot[plot.length - 1];
  if (ending.disabledAtUs === null) return plot;
  // Once the event is disabled, every sample that falls due is lost too.
  const { disabledAtUs, missed } = ending;
  return [...plot, { ...last, x: width }].map((point) => {
    const share = Math.max(0, point.x - disabledAtUs) / Math.max(1, width - disabledAtUs);
    return { ...point, lost: point.lost + Math.round(missed * share) };
  });
}

export function outlineOf(playback: Playback, timed: Timed | undefined) {
  const { setup, steps, final, ending } = playback;
  return {
    setup,
    positions: steps.length + 1,
    verdict: verdictOf(final, ending, timed),
    setbacks: setbacksOf(playback),
    plot: plotOf(playback, timed?.durationUs),
    /** For driving by hand: what would have an effect after the last op. */
    next: {
      running: final.running,
      interrupt: hasEffect(final, 'interrupt'),
      read: hasEffect(final, 'read'),
      samplesToAlert: headerOf(final, final.hardware.block).full
        ? 0
        : samplesUntilChange(final, Infinity),
    },
  };
}

export type Outline = ReturnType<typeof outlineOf>;
