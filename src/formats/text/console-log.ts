/** Trace text that went through the kernel's log, as `ftrace_dump_on_oops` and SysRq-z send it. */
import { formatCount, plural } from '../../base/units';
import type { ByteSource } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { eventLines, HEADING_PARSERS, type Block, type EventText } from './dialects';
import { Heading } from './heading';
import { Lines } from './lines';
import { textOf } from './scan';

const PREFIXES = [
  // syslog and journalctl, with a date in any form
  /[^[\]]{0,40}?(?:\d:\d\d:\d\d|\d\.\d{6})\S* (?:\S+ ){0,3}?kernel:/,
  /\[[ \d.]+\] \S+ kernel:/,
  // dmesg's times in all their forms, and those that a terminal program adds
  /\[[^[\]]{0,40}\d[.:,]\d[^[\]]{0,40}\]/,
  /\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d\S*/,
  // CONFIG_PRINTK_CALLER
  /\[ *[TC]\d+\]/,
  // The level, from dmesg -r, pstore or dmesg -x
  /<\d{1,3}>(?!-\d)/,
  /kern *: ?[a-z]+ *:/,
  // /dev/kmsg and extended netconsole
  /(?:\d\S{0,64},)?\d+,\d+,\d+,[-c+][^;\s]{0,64};/,
  // Quoting with a bar
  /\|(?= )/,
];
export const LOG_PREFIX = RegExp(`^(?: *(?:${PREFIXES.map(({ source }) => source).join('|')}))+`);

/** A stack is one message of several lines, whose line ends syslog and /dev/kmsg escape. */
const ESCAPED_FRAME = /(?:#012|\\x0a)(?= ?=> )/g;
const DUMP_START = /Dumping ftrace (instance \S+ )?buffer:$/m;
const DUMP_RULE = /(^|\s)-{33}$/;
const DUMP_START_BYTES = 1 << 12;

/** Most events must have one: a task's name can look like anything. */
export function hasLogPrefixes(text: EventText): boolean {
  if (text.dialect === 'babeltrace') return false;
  let balance = 0;
  for (const [line] of eventLines(text, 32)) balance += LOG_PREFIX.test(line.text) ? 1 : -1;
  return balance > 0;
}

export function* withoutLogPrefixes(source: ByteSource): Generator<string> {
  const line = new Lines(source, 0, source.size, 1 << 20);
  while (line.next()) {
    yield line.whole
      .replace(/^[> ]*>(?= )/, '')
      .replace(LOG_PREFIX, '')
      .replace(ESCAPED_FRAME, '\n');
    if (line.terminated) yield '\n';
  }
}

export function startsWithDump({ source, firstEvent }: EventText): boolean {
  const from = Math.max(0, firstEvent - DUMP_START_BYTES);
  return DUMP_START.test(textOf(source.read(from, firstEvent - from), 0, firstEvent - from));
}

/** The log, split where a dump starts or ends. */
function sectionsOf({ source, dialect }: EventText) {
  const line = new Lines(source, 0, source.size, 1 << 20);
  const heading = new Heading();
  const sections = [{ from: 0, to: source.size, linesBefore: 0, events: 0, isDump: false }];
  while (line.next()) {
    const section = sections[sections.length - 1];
    if (HEADING_PARSERS[dialect](line, heading)) {
      section.events++;
      continue;
    }
    const { text, offset, number } = line;
    const isDump = DUMP_START.test(text);
    if (!isDump && !(section.isDump && section.events > 0 && DUMP_RULE.test(text))) continue;
    section.to = offset;
    sections.push({ from: offset, to: source.size, linesBefore: number - 1, events: 0, isDump });
  }
  return sections.filter(({ events }) => events > 0);
}

/** Dumps may be of different boots, whose clocks have nothing in common, so only one is read. */
export function largestDump(text: EventText, sink: TraceSink): Block {
  const [largest, ...others] = sectionsOf(text).toSorted((a, b) => b.events - a.events);
  if (others.length > 0) {
    sink.notice({
      kind: 'several-recordings',
      message: `Opened the largest trace in this log, from line ${formatCount(largest.linesBefore + 1)}, and left ${plural(others.length, 'other')} closed. Copy one to a file of its own to see it.`,
    });
  }
  return largest;
}
