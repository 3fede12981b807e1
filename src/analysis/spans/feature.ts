import { greatest } from 'd3';
import { tableOf, type Column, type TableData } from '../../base/table';
import { formatCount, formatDuration } from '../../base/units';
import { causes } from '../causes/feature';
import type { Feature, Groundwork } from '../feature';
import type { Finding } from '../finding';
import { STATS_COLUMNS, type Intervals, type IntervalStats } from '../intervals';
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import { latenciesOf } from '../latencies';
import type { Scope } from '../scope';
import { eachMarker } from './marker-lines';
import { slowAgainstTypical } from './slow-spans';
import { SpanSet } from './span-set';
import { spanTracks } from './span-tracks';

const TITLES = { id: 'spans', title: 'Spans' };
/** Spans stand out if there are this many, and the slowest take this much longer than the median. */
const NOTABLE = { count: 20, factor: 2, extraNs: 5e6 };

export interface Markers {
  groundwork: Groundwork;
  spans: SpanSet;
  /** A lane for each thread, with a slice that starts at each line that is no span or counter. */
  marks: Lanes;
  markTexts: string[];
}

function collectMarkers(groundwork: Groundwork): Markers | undefined {
  const { schedule } = groundwork;
  const { trace, threads } = schedule;
  const spans = new SpanSet(schedule);
  const marks = new LaneLog(0);
  const markTexts: string[] = [];
  eachMarker(trace, (marker, row) => {
    const thread = threads.at(trace.events.tid[row], trace.events.time[row])?.index;
    if (marker.kind === 'async-begin')
      spans.openAsync(
        { id: `async:${marker.pid}|${marker.row}`, title: `${marker.row} (${marker.pid})` },
        marker.key,
        marker.name,
        row,
      );
    else if (marker.kind === 'async-end') spans.closeAsync(marker.key, row);
    else if (thread === undefined) return;
    else if (marker.kind === 'begin') spans.open(thread, marker.name, row);
    else if (marker.kind === 'end') spans.close(thread, row);
    else if (marker.kind === 'mark') marks.append(thread, row, markTexts.push(marker.name) - 1);
  });
  if (spans.count + markTexts.length === 0) return undefined;
  spans.mergeNumberedNames();
  return { groundwork, spans, marks: marks.finish(threads.all.length, trace), markTexts };
}

export function spanTable(spans: Intervals, scope: Scope, limit: number): TableData {
  const rows = spans.statsOf(spans.within(scope));
  const columns: Column<IntervalStats>[] = [
    { id: 'name', title: 'Name', unit: 'text', value: ({ name }) => name },
    ...STATS_COLUMNS,
  ];
  return tableOf(
    { ...TITLES, columns, sortBy: 'total_ns', target: ({ longest }) => spans.targetOf(longest) },
    rows.slice(0, limit),
    rows.length,
  );
}

function slowSpanFindings({ groundwork, spans }: Markers, scope: Scope): Finding[] {
  const allCauses = groundwork.resultOf(causes);
  const uneven = spans
    .statsOf(spans.within(scope).filter((span) => spans.threadOf(span) >= 0))
    .filter(
      ({ count, p50Ns, p99Ns }) =>
        count >= NOTABLE.count &&
        p99Ns >= NOTABLE.factor * p50Ns &&
        p99Ns - p50Ns >= NOTABLE.extraNs,
    );
  const stats = greatest(uneven, ({ totalNs }) => totalNs);
  const result =
    stats && allCauses && slowAgainstTypical(allCauses, spans, spans.within(scope, stats.name));
  if (!stats || !result) return [];
  const { count, slow, extraNs, sentence } = result;
  const which =
    count === 1
      ? `The slowest of ${formatCount(stats.count)} ${stats.name} spans takes`
      : `The slowest ${count} of ${formatCount(stats.count)} ${stats.name} spans take on average`;
  const message = `${which} ${formatDuration(slow.lengthNs)}, ${formatDuration(extraNs)} more than a typical one. ${sentence}`;
  return [
    {
      kind: 'slow-spans',
      severity: 'delay',
      span: stats.name,
      message,
      weightNs: count * extraNs,
      ...spans.targetOf(stats.longest),
    },
  ];
}

export const spans: Feature<Markers | undefined> = {
  analyse: collectMarkers,
  tracks: ({ groundwork, spans: set, marks, markTexts }) => [
    ...spanTracks(groundwork.schedule, set, 'spans'),
    {
      kind: 'marks',
      id: 'marks',
      title: 'Marks',
      owner: 'thread',
      band: 'below',
      lanes: marks,
      notes: (_, slice) => [`Mark: ${markTexts[marks.value[slice]]}`],
    },
  ],
  tables: ({ spans: set }) =>
    set.count > 0
      ? [
          {
            ...TITLES,
            hasOwnTab: true,
            isInSummary: true,
            data: (scope, limit) => spanTable(set, scope, limit),
          },
        ]
      : [],
  latencies: ({ spans: set }) =>
    set.count > 0 ? [latenciesOf(set, { id: 'span', title: TITLES.title, noun: 'span' })] : [],
  findings: slowSpanFindings,
};
