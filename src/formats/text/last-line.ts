import type { ByteSource } from '../../trace/byte-source';
import { Heading, type HeadingParser } from './heading';
import { Lines } from './lines';
import { textOf } from './scan';
import { isTracerSample } from './tracer-forms';

const LOOK_BACK_BYTES = 1 << 16;
const FREE_TEXT = /(print|tracing_mark_write|bputs):$/;

const eventOf = ({ bytes }: Lines, { eventStart, eventEnd }: Heading) =>
  textOf(bytes, eventStart, eventEnd);
const bodyOf = ({ bytes, end }: Lines, { bodyStart }: Heading) => textOf(bytes, bodyStart, end);
const lastWord = (body: string) => body.slice(body.lastIndexOf(' ') + 1);
const fieldCount = (body: string) => body.split(/=|, /).length;

/** The bodies of the events of one name that come just before `offset`. */
function earlierBodies(source: ByteSource, offset: number, event: string, parse: HeadingParser) {
  const line = new Lines(source, Math.max(0, offset - LOOK_BACK_BYTES), offset);
  const heading = new Heading();
  const bodies: string[] = [];
  while (line.next()) {
    if (parse(line, heading) && eventOf(line, heading) === event)
      bodies.push(bodyOf(line, heading));
  }
  return bodies;
}

/**
 * Whether a last line with no line end was cut. Pasted text ends that way too, and `next_prio=12`
 * is well formed, so the line is compared with earlier ones of its event.
 */
export function seemsCut(
  source: ByteSource,
  line: Lines,
  heading: Heading,
  parse: HeadingParser,
): boolean {
  const event = eventOf(line, heading);
  const body = bodyOf(line, heading);
  if (FREE_TEXT.test(event)) return body === '';
  if (event === '' && (isTracerSample(body) || /([{};]|\*\/)$/.test(line.whole))) return false;
  const earlier = earlierBodies(source, line.offset, event, parse);
  // Half a name looks like an event with no fields, or like a line of the function tracer.
  if (earlier.length === 0) return event === '' ? !body.includes(' <-') : body === '';
  if (earlier.every((other) => fieldCount(other) > fieldCount(body))) return true;
  const word = lastWord(body);
  const words = earlier.map(lastWord);
  if (words.includes(word)) return false;
  // Addresses differ, but are of one length.
  const isShortAddress =
    /=0x[\da-f]{2,}$/.test(word) && words.every(({ length }) => length > word.length);
  return isShortAddress || words.some((other) => other.startsWith(word));
}
