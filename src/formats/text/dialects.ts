import type { ByteSource } from '../../trace/byte-source';
import { parseBabeltraceHeading } from './babeltrace-heading';
import { parseFtraceHeading } from './ftrace-heading';
import { Heading, type HeadingParser } from './heading';
import { Lines } from './lines';
import { parsePerfHeading } from './perf-heading';

export type Dialect = 'perf' | 'ftrace' | 'babeltrace';

/** perf comes first because its `:-1 -1 [000]` is also a heading of ftrace's. */
export const HEADING_PARSERS: Record<Dialect, HeadingParser> = {
  perf: parsePerfHeading,
  ftrace: parseFtraceHeading,
  babeltrace: parseBabeltraceHeading,
};

/** The first event must come within this much text. Headers of large machines are long. */
const MAX_PREAMBLE_BYTES = 1 << 20;
const ENOUGH_LINES = 16;

/** The dialect in which most of the first events are written. */
export function dialectOf(source: ByteSource, from = 0, to = source.size): Dialect | undefined {
  const line = new Lines(source, from, Math.min(to, from + MAX_PREAMBLE_BYTES), 1 << 16);
  const heading = new Heading();
  const votes = (Object.keys(HEADING_PARSERS) as Dialect[]).map((name) => ({ name, lines: 0 }));
  while (votes.every(({ lines }) => lines < ENOUGH_LINES) && line.next()) {
    for (const vote of votes) if (HEADING_PARSERS[vote.name](line, heading)) vote.lines++;
  }
  const [best] = votes.toSorted((a, b) => b.lines - a.lines);
  return best.lines > 0 ? best.name : undefined;
}
