import { clipped } from '../../base/clipped';
import { formatBytes, formatCount, plural } from '../../base/units';
import type { TraceSink } from '../../trace/sink';
import { MAX_LINE_BYTES, type Lines } from './lines';

const QUOTED_CHARACTERS = 160;
const PROMPT = /[$#%]$|^(PS |[A-Z]:\\).*>$/;

/** Why lines like these cannot be read, and the cure. */
const CAUSES: [RegExp, string][] = [
  [
    /^(?!.*sched_(switch|wak)).*\b(next_(comm|pid|prio)|target_cpu) ?=/,
    'Some are the ends of events, so the text seems to be wrapped, at no one width. Send the file as an attachment.',
  ],
  [
    /\d: +sched:sched_\w+:$/,
    'Some events have no fields: add "trace" to the -F option of perf script.',
  ],
];
/** A cause shows among the first lines, and a log may have millions of others. */
const EXAMINED_LINES = 1000;
const EXAMINED_CHARACTERS = 400;

function quote(line: Lines): string {
  if (line.tooLong) return `longer than ${formatBytes(MAX_LINE_BYTES)}`;
  const text = line.text.replace(/\s+/g, ' ').replace(/\p{C}/gu, '\ufffd');
  return `"${clipped(text, QUOTED_CHARACTERS)}"`;
}

/** Counts the lines that could not be read, for a notice. */
export class UnreadLines {
  private count = 0;
  /** `line 12: "..."` */
  first = '';
  /** A sentence with a blank before it, or empty. */
  cause = '';
  private cut = '';

  add(line: Lines): void {
    const isCut = !line.terminated && !PROMPT.test(line.text);
    if (!isCut) this.count++;
    if (!isCut && !this.cause && this.count <= EXAMINED_LINES) {
      const text = line.text.slice(0, EXAMINED_CHARACTERS);
      const found = CAUSES.find(([pattern]) => pattern.test(text));
      if (found) this.cause = ` ${found[1]}`;
    }
    if (!isCut && this.count > 1) return;
    const where = `line ${formatCount(line.number)}: ${quote(line)}`;
    if (isCut) this.cut = where;
    if (!isCut || this.count === 0) this.first = where;
  }

  report(sink: TraceSink): void {
    const { count, first, cause, cut } = this;
    if (count > 0) {
      const lines = plural(count, 'line was', 'lines were');
      const which = count === 1 ? 'It is' : 'The first is';
      const message = `${lines} not understood and left out. ${which} ${first}.${cause}`;
      sink.notice({ kind: 'skipped-lines', message });
    }
    if (cut) {
      const message = `The text probably ends in the middle of a line, which was left out. It is ${cut}.`;
      sink.notice({ kind: 'truncated', message });
    }
  }
}
