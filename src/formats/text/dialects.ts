import type { ByteSource } from '../../trace/byte-source';
import { parseBabeltraceHeading } from './babeltrace-heading';
import { parseFtraceHeading } from './ftrace-heading';
import { parseGraphHeading } from './graph-heading';
import { Heading, type HeadingParser } from './heading';
import { Lines } from './lines';
import { parsePerfHeading, parsePerfHeadingWithoutTid } from './perf-heading';

export type Dialect = 'perf' | 'perfWithoutTid' | 'ftrace' | 'babeltrace' | 'graph';

/** perf comes first because its `:-1 -1 [000]` is also a heading of ftrace's. */
export const HEADING_PARSERS: Record<Dialect, HeadingParser> = {
  perf: parsePerfHeading,
  perfWithoutTid: parsePerfHeadingWithoutTid,
  ftrace: parseFtraceHeading,
  babeltrace: parseBabeltraceHeading,
  graph: parseGraphHeading,
};

/** The first event must come within this much text. A dump may follow days of console log. */
export const MAX_PREAMBLE_BYTES = 64 << 20;
const ENOUGH_LINES = 16;

/** A run of lines in a file. */
export interface Block {
  from: number;
  to: number;
  linesBefore: number;
}

export interface EventText {
  source: ByteSource;
  dialect: Dialect;
  /** Where the first event's line begins. */
  firstEvent: number;
}

/** Finds the dialect in which most of the first events are written. */
export function findEvents(source: ByteSource, from = 0, to = source.size): EventText | undefined {
  const line = new Lines(source, from, Math.min(to, from + MAX_PREAMBLE_BYTES), 1 << 16);
  const heading = new Heading();
  const dialects = Object.keys(HEADING_PARSERS) as Dialect[];
  const votes = dialects.map((dialect) => ({ dialect, lines: 0, firstEvent: 0 }));
  while (votes.every(({ lines }) => lines < ENOUGH_LINES) && line.next()) {
    for (const vote of votes) {
      if (!HEADING_PARSERS[vote.dialect](line, heading)) continue;
      // A short name and its tid also pass for a name alone.
      if (vote.dialect === 'perfWithoutTid' && parsePerfHeading(line, heading)) continue;
      if (vote.lines++ === 0) vote.firstEvent = line.offset;
    }
  }
  const [{ dialect, lines, firstEvent }] = votes.toSorted((a, b) => b.lines - a.lines);
  return lines > 0 ? { source, dialect, firstEvent } : undefined;
}

/** Enough events to show how a text is laid out, and too few to slow its load. */
export const SAMPLE_EVENTS = 400;

/** Up to `limit` event lines from `from` on. Both objects are filled again for each. */
export function* eventLines(
  { source, dialect, firstEvent }: EventText,
  limit = SAMPLE_EVENTS,
  from = firstEvent,
): Generator<[Lines, Heading]> {
  const line = new Lines(source, from, source.size, 1 << 16);
  const heading = new Heading();
  while (limit > 0 && line.next()) {
    if (!HEADING_PARSERS[dialect](line, heading)) continue;
    limit--;
    yield [line, heading];
  }
}
