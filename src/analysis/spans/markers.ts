import { MARKER } from '../../trace/events/markers';
import type { Row, Trace } from '../../trace/trace';
import { LaneLog } from '../lane-log';
import type { Lanes } from '../lanes';
import { countOf, kindsByType } from '../recorded-events';
import type { ThreadTable } from '../sched/threads';
import { SpanLog } from '../span-log';

/** `C|pid|name|value`, which the counters feature draws. */
export const COUNTER_LINE = /^C\|(\d+)\|(.*?)\|(-?\d+(?:\.\d+)?(?:e[-+]?\d+)?)(?:\|.*|\s*)$/is;

/** What threads wrote to trace_marker. */
export interface Markers {
  /** A lane for each thread, from `B|pid|name` and `E` lines. */
  spans: Lanes;
  /** Where each finished span ended, by the row that opened it. */
  endRows: ReadonlyMap<Row, Row>;
  /** A lane for each thread, with a slice that starts at each other line. */
  marks: Lanes;
}

export const markerLine = (trace: Trace, row: Row) => MARKER.line.text(trace, row);

/** A span's name, or a mark's whole text. */
export function markerText(trace: Trace, row: Row): string {
  return markerLine(trace, row)
    .replace(/^B\|\d+\|/, '')
    .trimEnd();
}

export function markerLanes({
  trace,
  threads,
}: {
  trace: Trace;
  threads: ThreadTable;
}): Markers | undefined {
  const count = countOf(trace, MARKER);
  if (count === 0) return undefined;
  const { type, tid, time } = trace.events;
  const kinds = kindsByType(trace);
  const spans = new SpanLog(count);
  const marks = new LaneLog(count);
  const endRows = new Map<Row, Row>();
  for (const row of trace.order) {
    const thread = kinds[type[row]] === MARKER ? threads.at(tid[row], time[row]) : undefined;
    if (!thread) continue;
    const text = markerLine(trace, row);
    if (/^B\|\d+\|/.test(text)) {
      spans.open(thread.index, row);
    } else if (/^E(\||\s*$)/.test(text)) {
      const opened = spans.close(thread.index, row);
      if (opened !== undefined) endRows.set(opened, row);
    } else if (!COUNTER_LINE.test(text)) {
      marks.append(thread.index, row, row);
    }
  }
  const { length } = threads.all;
  return { spans: spans.log.finish(length, trace), endRows, marks: marks.finish(length, trace) };
}
