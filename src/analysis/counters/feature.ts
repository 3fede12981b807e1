import { MARKER } from '../../trace/events/markers';
import type { Trace } from '../../trace/trace';
import type { Feature } from '../feature';
import { LaneLog } from '../lane-log';
import { countOf, kindsByType } from '../recorded-events';
import { COUNTER_LINE, markerLine } from '../spans/markers';
import type { CounterTrack, OwnRows } from '../track';

/** A row for each name that a process wrote values for. */
function markerCounters(trace: Trace): CounterTrack | undefined {
  if (countOf(trace, MARKER) === 0) return undefined;
  const kinds = kindsByType(trace);
  const log = new LaneLog(0);
  const numbers: number[] = [];
  const rows: OwnRows['rows'] = [];
  const laneById = new Map<string, number>();
  for (const row of trace.order) {
    if (kinds[trace.events.type[row]] !== MARKER) continue;
    const [, pid, name, value] = COUNTER_LINE.exec(markerLine(trace, row)) ?? [];
    if (value === undefined) continue;
    const id = `counter:${pid}|${name}` as const;
    if (!laneById.has(id)) laneById.set(id, rows.push({ id, title: `${name} (${pid})` }) - 1);
    log.append(laneById.get(id)!, row, numbers.push(Number(value)) - 1);
  }
  if (rows.length === 0) return undefined;
  return {
    kind: 'counter',
    id: 'marker-counters',
    title: 'Counter',
    owner: { group: 'Counters', rows },
    band: 'main',
    lanes: log.finish(rows.length, trace),
    unit: 'number',
    numberOf: (index) => numbers[index],
  };
}

export const counters: Feature<CounterTrack | undefined> = {
  analyse: ({ schedule }) => markerCounters(schedule.trace),
  tracks: (track) => [track],
};
