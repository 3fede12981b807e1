import { cachedSource } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { BabeltraceWriter } from './babeltrace-writer';
import { eventLines, type EventText } from './dialects';
import type { DialectWriter } from './event-writer';
import { FtraceWriter } from './ftrace-writer';
import { parseGraphHeading } from './graph-heading';
import { deltaTimeFix, idFix, requireEventNames } from './perf-columns';
import { parsePerfHeading, parsePerfHeadingWithoutTid } from './perf-heading';
import { PerfWriter } from './perf-writer';
import { textOf } from './scan';
import { GRAPH_FORMS } from './tracer-forms';

/** With `--fields=trace` alone, babeltrace2 puts no blank between the trace's name and the event's. */
function gluedTraceName(text: EventText): string {
  const names: string[] = [];
  for (const [{ bytes }, { taskStart, taskEnd, eventStart, eventEnd }] of eventLines(text)) {
    if (taskEnd > taskStart) return '';
    names.push(textOf(bytes, eventStart, eventEnd));
  }
  const known = /^(.*?)(sched:)?sched_(switch|waking|wakeup)$/;
  const [prefix = ''] = names.flatMap((name) => known.exec(name)?.[1] ?? []);
  return names.every((name) => name.startsWith(prefix)) ? prefix : '';
}

function perfWriter(text: EventText, sink: TraceSink, fileName: string): DialectWriter {
  const parse = text.dialect === 'perf' ? parsePerfHeading : parsePerfHeadingWithoutTid;
  requireEventNames(text, fileName);
  const fixTime = deltaTimeFix(text, fileName);
  const ids = idFix(text, sink);
  const writer = new PerfWriter(sink, cachedSource(text.source), parse, ids?.globalId);
  if (!fixTime && !ids) return writer;
  return {
    format: writer.format,
    writeEvent(line, heading) {
      fixTime?.(heading, line);
      ids?.fix(heading, line);
      return writer.writeEvent(line, heading);
    },
    writeOther: (line) => writer.writeOther(line),
    finish: () => writer.finish(),
  };
}

/** The writer for a dialect, set up for the options that the first events show. */
export function writerFor(text: EventText, sink: TraceSink, fileName: string): DialectWriter {
  const { dialect } = text;
  if (dialect === 'perf' || dialect === 'perfWithoutTid') return perfWriter(text, sink, fileName);
  const source = cachedSource(text.source);
  if (dialect === 'babeltrace') return new BabeltraceWriter(sink, source, gluedTraceName(text));
  if (dialect === 'graph') return new FtraceWriter(sink, source, parseGraphHeading, GRAPH_FORMS);
  return new FtraceWriter(sink, source);
}
