/** Joins the lines that a terminal broke at its last column, or a mailer between words. */
import { plural } from '../../base/units';
import type { TraceSink } from '../../trace/sink';
import { LOG_PREFIX } from './console-log';
import { HEADING_PARSERS, SAMPLE_EVENTS, type Dialect, type EventText } from './dialects';
import { Heading } from './heading';
import { Lines, MAX_LINE_BYTES } from './lines';
import { bytesOf } from './scan';
import { isSideLine } from './side-lines';

export interface Wrapping {
  columns: number;
  betweenWords: boolean;
  /** A blank at a break is still there. */
  keepsBlanks: boolean;
}

const MIN_COLUMNS = 60;
const MIN_BREAKS = 2;
const MAX_SAMPLED_PIECES = 16;
/** The share of breaks that must fit one width. */
const AGREEMENT = 0.8;
/** Some mailers even out their lines, and so break before they must. */
const RAGGED_COLUMNS = 10;
const QUOTING = /^(> ?)*>( |$)/;
/** A frame of a stack, or a warning of babeltrace's. */
const OWN_LINE =
  /^(\t|\s*[\da-f]{8,16} \S+ \(| => |=> (?!next_comm|\S+:\d+ \[)|WARNING:|\[warning\])/;
const WHOLE_FIELD = / ((prev|next)_(comm|pid|tid|prio|state)|target_cpu) ?=| ==> /g;

/** East Asian letters take two columns of a terminal. */
const WIDE_LETTER = /[\u2e80-\ud7a3\uff00-\uff60]/g;
const decoder = new TextDecoder();

const isOwnLine = (text: string) => OWN_LINE.test(text) || LOG_PREFIX.test(text);
const unquoted = (first: string, rest: string) =>
  QUOTING.test(first) ? rest.replace(QUOTING, '') : rest;

/** babeltrace's heading is long, and may be broken before it can be parsed. */
function startsEvent(dialect: Dialect, line: Lines, heading: Heading): boolean {
  if (dialect === 'babeltrace') return /^(\[[\d:., -]{12,}\] |timestamp = )/.test(line.text);
  return HEADING_PARSERS[dialect](line, heading);
}

/** For a line that is no event: whether it could be the rest of the line before. */
function isRest(pieces: Piece[], line: Lines): boolean {
  const rest = unquoted(pieces[0].text, line.whole);
  // A broken `==>` leaves what looks like a frame of ftrace's.
  if (rest.startsWith('=> ') && pieces[pieces.length - 1].text.endsWith(' =')) return true;
  return rest.trim() !== '' && !isOwnLine(rest) && !isSideLine(line.text);
}

/** A line of the wrapped text. */
interface Piece {
  text: string;
  bytes: Uint8Array;
}

const pieceOf = ({ whole, wholeBytes }: Lines): Piece => ({
  text: whole,
  bytes: new Uint8Array(wholeBytes),
});

/** `fold` counts bytes, of which a line has at least as many as columns. A terminal's copy may drop a blank in the last. */
function isFull({ bytes }: Piece, rest: string, { columns, betweenWords }: Wrapping): boolean {
  if (!betweenWords) return bytes.length >= columns - 1;
  const wordBytes = bytesOf(rest.trim().split(' ')[0]).length;
  return bytes.length + 1 + wordBytes > columns - RAGGED_COLUMNS;
}

function lostBlank({ text }: Piece, { columns, betweenWords, keepsBlanks }: Wrapping): boolean {
  if (keepsBlanks || text.endsWith(' ')) return false;
  return betweenWords || text.replace(WIDE_LETTER, '..').length === columns - 1;
}

/** Decodes the pieces as one stream, since a break may fall inside a letter's bytes. */
function joined(pieces: Piece[], wrapping: Wrapping): string {
  const first = pieces[0].text;
  const parts = pieces.map((piece, index) => {
    const isLast = index === pieces.length - 1;
    const text = decoder.decode(
      piece.bytes.subarray(
        index === 0 ? 0 : piece.text.length - unquoted(first, piece.text).length,
      ),
      { stream: !isLast },
    );
    const blank = !isLast && lostBlank(piece, wrapping) ? ' ' : '';
    return (
      (index > 0 && wrapping.betweenWords && !wrapping.keepsBlanks ? text.trimStart() : text) +
      blank
    );
  });
  return parts.join('');
}

/** The first events, each with the lines after it that could be its rest. */
function sampleEvents({ source, dialect, firstEvent }: EventText): Piece[][] {
  const line = new Lines(source, firstEvent, source.size, 1 << 16);
  const heading = new Heading();
  const events: Piece[][] = [];
  let open: Piece[] | undefined;
  while (events.length < SAMPLE_EVENTS && line.next()) {
    if (startsEvent(dialect, line, heading)) events.push((open = [pieceOf(line)]));
    else if (open && open.length < MAX_SAMPLED_PIECES && isRest(open, line))
      open.push(pieceOf(line));
    else open = undefined;
  }
  return events;
}

/** How many of an event's pieces go together. */
function reach(pieces: Piece[], wrapping: Wrapping): number {
  const end = pieces.findIndex(
    (piece, index) =>
      index > 0 && !isFull(pieces[index - 1], unquoted(pieces[0].text, piece.text), wrapping),
  );
  return end < 0 ? pieces.length : end;
}

/** How the text was wrapped, if its first events show one width at which they were. */
export function wrappingOf(text: EventText): Wrapping | undefined {
  const events = sampleEvents(text);
  const broken = events.filter((pieces) => pieces.length > 1);
  const columns = Math.max(...events.map(([first]) => first.text.length));
  if (broken.length < MIN_BREAKS || columns < MIN_COLUMNS) return undefined;
  const blankEnds = broken.filter(([first]) => first.text.endsWith(' ')).length;
  const endInBlanks = blankEnds === broken.length;
  const fits = (wrapping: Wrapping) =>
    broken.filter((pieces) => reach(pieces, wrapping) > 1).length >= AGREEMENT * broken.length;
  const wholeFields = (wrapping: Wrapping) =>
    broken
      .map((pieces) => joined(pieces.slice(0, reach(pieces, wrapping)), wrapping))
      .join('\n')
      .match(WHOLE_FIELD)?.length ?? 0;
  // Lines of one length fit either way, and then the right join is the one that keeps fields whole.
  return [endInBlanks, !endInBlanks]
    .map((betweenWords) => ({
      columns,
      betweenWords,
      keepsBlanks: betweenWords ? endInBlanks : blankEnds > 0,
    }))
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
  let pieces: Piece[] = [];
  let mayGoOn = false;
  let joins = 0;
  while (line.next()) {
    const piece = pieceOf(line);
    const isEvent = startsEvent(dialect, line, heading);
    const first = mayGoOn && !isEvent ? pieces[0].text : undefined;
    if (
      first !== undefined &&
      isRest(pieces, line) &&
      isFull(pieces[pieces.length - 1], unquoted(first, piece.text), wrapping)
    ) {
      mayGoOn = pieces.push(piece) * wrapping.columns < MAX_LINE_BYTES;
      joins++;
      yield '\n';
    } else {
      if (pieces.length > 0) yield `${joined(pieces, wrapping)}\n`;
      pieces = [piece];
      mayGoOn = isEvent || isOwnLine(piece.text.replace(QUOTING, ''));
    }
  }
  yield joined(pieces, wrapping) + (line.terminated ? '\n' : '');
  sink.notice({
    kind: 'wrapped-lines',
    message: `The text was wrapped, as by a ${wrapping.betweenWords ? 'mailer' : 'terminal'}: ${plural(joins, 'line was', 'lines were')} joined to the line before.`,
  });
}
