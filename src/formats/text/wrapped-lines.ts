/** Joins the lines that a terminal broke at its last column, or a mailer between words. */
import { plural } from '../../base/units';
import type { TraceSink } from '../../trace/sink';
import { LOG_PREFIX } from './console-log';
import { HEADING_PARSERS, SAMPLE_EVENTS, type Dialect, type EventText } from './dialects';
import { Heading } from './heading';
import { Lines, MAX_LINE_BYTES } from './lines';
import { isSideLine } from './side-lines';

export interface Wrapping {
  columns: number;
  betweenWords: boolean;
}

const MIN_COLUMNS = 60;
const MIN_BREAKS = 2;
/** The share of breaks that must fit one width. */
const AGREEMENT = 0.8;
/** Some mailers even out their lines, and so break before they must. */
const RAGGED_COLUMNS = 10;
const QUOTING = /^(> ?)*>( |$)/;
/** A frame of a stack, or a warning of babeltrace's. */
const OWN_LINE =
  /^(\t|\s*[\da-f]{8,16} \S+ \(| => |=> (?!next_comm|\S+:\d+ \[)|WARNING:|\[warning\])/;
const WHOLE_FIELD = / ((prev|next)_(comm|pid|tid|prio|state)|target_cpu) ?=| ==> /g;

const isOwnLine = (text: string) => OWN_LINE.test(text) || LOG_PREFIX.test(text);
const unquoted = (first: string, rest: string) =>
  QUOTING.test(first) ? rest.replace(QUOTING, '') : rest;

/** babeltrace's heading is long, and may be broken before it can be parsed. */
function startsEvent(dialect: Dialect, line: Lines, heading: Heading): boolean {
  if (dialect === 'babeltrace') return /^(\[[\d:., -]{12,}\] |timestamp = )/.test(line.text);
  return HEADING_PARSERS[dialect](line, heading);
}

/** For a line that is no event: whether it could be the rest of the line before. */
function isRest(first: string, line: Lines): boolean {
  const rest = unquoted(first, line.whole);
  return rest.trim() !== '' && !isOwnLine(rest) && !isSideLine(line.text);
}

/** A terminal's copy may drop a blank in the last column. */
function isFull(piece: string, rest: string, { columns, betweenWords }: Wrapping): boolean {
  if (!betweenWords) return piece.length >= columns - 1;
  return piece.length + 1 + rest.trim().split(' ')[0].length > columns - RAGGED_COLUMNS;
}

function glue(piece: string, { columns, betweenWords }: Wrapping): string {
  return (betweenWords ? !piece.endsWith(' ') : piece.length < columns) ? ' ' : '';
}

/** The first events that are followed by something like their rest, and the widest event's width. */
function sampleBreaks({ source, dialect, firstEvent }: EventText) {
  const line = new Lines(source, firstEvent, source.size, 1 << 16);
  const heading = new Heading();
  const breaks: [piece: string, rest: string][] = [];
  let columns = 0;
  let event = '';
  for (let events = 0; events < SAMPLE_EVENTS && line.next();) {
    const isEvent = startsEvent(dialect, line, heading);
    if (!isEvent && event && isRest(event, line)) breaks.push([event, unquoted(event, line.whole)]);
    event = isEvent ? line.whole : '';
    columns = Math.max(columns, event.length);
    events += Number(isEvent);
  }
  return { breaks, columns };
}

/** How the text was wrapped, if its first events show one width at which they were. */
export function wrappingOf(text: EventText): Wrapping | undefined {
  const { breaks, columns } = sampleBreaks(text);
  if (breaks.length < MIN_BREAKS || columns < MIN_COLUMNS) return undefined;
  const fits = (wrapping: Wrapping) =>
    breaks.filter(([piece, rest]) => isFull(piece, rest, wrapping)).length >=
    AGREEMENT * breaks.length;
  const wholeFields = (wrapping: Wrapping) =>
    breaks
      .map(([piece, rest]) => piece + glue(piece, wrapping) + rest)
      .join('\n')
      .match(WHOLE_FIELD)?.length ?? 0;
  // Lines of one length fit either way, and then the right join is the one that keeps fields whole.
  return [false, true]
    .map((betweenWords) => ({ columns, betweenWords }))
    .filter(fits)
    .toSorted((a, b) => wholeFields(b) - wholeFields(a))[0];
}

/** Each join leaves an empty line, so that messages can give the file's own line numbers. */
export function* unwrapped(
  { source, dialect }: EventText,
  wrapping: Wrapping,
  sink: TraceSink,
): Generator<string> {
  const line = new Lines(source, 0, source.size, 1 << 20);
  const heading = new Heading();
  let joined = '';
  /** The last piece of a line that may go on. */
  let piece = '';
  let joins = 0;
  while (line.next()) {
    const { whole } = line;
    const isEvent = startsEvent(dialect, line, heading);
    const rest = unquoted(joined, whole);
    const mayGoOn = piece && !isEvent && joined.length < MAX_LINE_BYTES;
    if (mayGoOn && isRest(joined, line) && isFull(piece, rest, wrapping)) {
      joined += glue(piece, wrapping) + (wrapping.betweenWords ? rest.trimStart() : rest);
      piece = whole;
      joins++;
      yield '\n';
    } else {
      if (line.number > 1) yield `${joined}\n`;
      joined = whole;
      piece = isEvent || isOwnLine(whole.replace(QUOTING, '')) ? whole : '';
    }
  }
  yield line.terminated ? `${joined}\n` : joined;
  sink.notice({
    kind: 'wrapped-lines',
    message: `The text was wrapped, as by a ${wrapping.betweenWords ? 'mailer' : 'terminal'}: ${plural(joins, 'line was', 'lines were')} joined to the line before.`,
  });
}
