import { NOTHING_LOOK, type Look } from '../../base/tracks';
import { formatDuration } from '../../base/units';
import { NONE } from '../intervals';
import type { LaneLog } from '../lane-log';
import type { Schedule } from '../sched/schedule';
import type { SpansTrack } from '../track';
import type { SpanSet } from './span-set';

const LOOKS: Look[] = [NOTHING_LOOK, { label: 'Span', colour: 'cpu-busy', height: 1 }];

/** A line for each depth. `id` tells the tracks of one set from another's. */
export function spanTracks({ trace, threads }: Schedule, spans: SpanSet, id: string): SpansTrack[] {
  const lineOf = (log: LaneLog, count: number) => {
    const lanes = log.finish(count, trace);
    return {
      kind: 'spans' as const,
      title: 'Spans',
      lanes,
      looks: LOOKS,
      lookOf: (span: number) => Number(span !== NONE),
      nameOf: (span: number) => spans.labels[span],
      spanOf: (span: number) =>
        span !== NONE && spans.isWhole(span)
          ? { name: spans.labels[span], fromNs: spans.beginNs(span), toNs: spans.endNs(span) }
          : undefined,
      notes(_: number, slice: number) {
        const span = lanes.value[slice];
        if (span === NONE) return [];
        return [
          `In span ${spans.labels[span]} (${spans.isWhole(span) ? formatDuration(spans.lengthNs(span)) : 'its end was not seen'})`,
        ];
      },
    };
  };
  const owner = { group: 'Async spans', rows: spans.asyncRows };
  return [
    ...spans.threadLines.map((log, depth): SpansTrack => ({
      ...lineOf(log, threads.all.length),
      id: `${id}-${depth}`,
      owner: 'thread',
      band: 'below',
    })),
    ...spans.asyncLines.map((log, depth): SpansTrack => ({
      ...lineOf(log, owner.rows.length),
      id: `${id}-async-${depth}`,
      owner,
      band: depth === 0 ? 'main' : 'below',
    })),
  ];
}
