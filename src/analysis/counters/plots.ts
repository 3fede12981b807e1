import type { Plot } from '../../scenario/trace';
import { fieldValue } from '../../trace/field-value';
import type { Trace } from '../../trace/trace';
import { fieldAt } from '../event-fields';
import type { CounterTrack } from '../track';
import { Series } from './series';

/** `12`, `0x1f` and `12 ns` are numbers. NaN for anything else. */
export const numberIn = (text: string | undefined) => {
  const value = fieldValue(text?.replace(/^([\d.]+) \[?[a-z]{1,2}\]?$/, '$1') ?? '');
  return typeof value === 'string' ? NaN : Number(value);
};

/** A numeric field of one kind of event, over time. */
export function plotTracks(trace: Trace, { event, field }: Plot): CounterTrack[] {
  const series = new Series();
  const isOwn = trace.types.map(({ name }) => name === event);
  const row = { id: `plot:${event}.${field}`, title: `${field} of ${event}` } as const;
  for (const eventRow of trace.order) {
    const number = isOwn[trace.events.type[eventRow]]
      ? numberIn(fieldAt(trace, eventRow, field))
      : NaN;
    if (!Number.isNaN(number)) series.add(row, trace.events.time[eventRow], number, eventRow);
  }
  return series.tracks(trace.durationNs, { id: row.id, group: 'Plots', unit: 'number' });
}
