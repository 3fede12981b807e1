import { NOTHING_LOOK, type Look } from '../../base/tracks';
import { formatDuration } from '../../base/units';
import type { Row, Trace } from '../../trace/trace';
import type { Feature } from '../feature';
import { NO_SPAN } from '../span-log';
import { markerLanes, markerText, type Markers } from './markers';

const LOOKS: Look[] = [NOTHING_LOOK, { label: 'Span', colour: 'cpu-busy', height: 1 }];

type Spans = Markers & { trace: Trace };

function describeSpan({ trace, endRows }: Spans, row: Row): string {
  const { time } = trace.events;
  const endRow = endRows.get(row);
  const length = endRow === undefined ? 'not ended' : formatDuration(time[endRow] - time[row]);
  return `In span ${markerText(trace, row)} (${length})`;
}

export const spans: Feature<Spans | undefined> = {
  analyse({ schedule }) {
    const markers = markerLanes(schedule);
    return markers && { ...markers, trace: schedule.trace };
  },
  tracks(result) {
    const { trace, spans: lanes, marks } = result;
    const below = { owner: 'thread', band: 'below' } as const;
    return [
      {
        ...below,
        kind: 'spans',
        id: 'spans',
        title: 'Spans',
        lanes,
        looks: LOOKS,
        lookOf: (row) => Number(row !== NO_SPAN),
        nameOf: (row) => (row === NO_SPAN ? undefined : markerText(trace, row)),
        notes: (_, slice) =>
          lanes.value[slice] === NO_SPAN ? [] : [describeSpan(result, lanes.value[slice])],
      },
      {
        ...below,
        kind: 'marks',
        id: 'marks',
        title: 'Marks',
        lanes: marks,
        notes: (_, slice) => [`Mark: ${markerText(trace, marks.value[slice])}`],
      },
    ];
  },
};
