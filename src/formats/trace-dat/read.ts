import { InputError } from '../../base/input-error';
import { plural } from '../../base/units';
import { cachedSource } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_TID } from '../../trace/trace';
import type { Reader, ReaderInput } from '../format';
import { Cursor, OutOfData } from '../tracepoint/cursor';
import { readPreamble } from '../tracepoint/tracing-data';
import { readBuffers } from './buffers';
import { Unpacker } from './compression';
import { Contents } from './contents';
import { checkedPageSize } from './pages';
import { StoredEntries } from './stored-entries';
import { readVersion6 } from './version6';
import { Version7 } from './version7';

/** The trace clocks that do not count nanoseconds (`trace_clocks` in kernel/trace/trace.c). */
const TICK_CLOCKS = ['counter', 'uptime', 'x86-tsc', 'ppc-tb', 's390-tod'];

async function readContents({ file, host }: ReaderInput) {
  const cursor = new Cursor(cachedSource(file.source), true);
  const { version, pageBytes } = readPreamble(cursor);
  if (version !== '6' && version !== '7') {
    throw new InputError(
      `${file.name} is a trace.dat of version "${version.slice(0, 16)}"; perfloupe reads 6 and 7. Convert it: trace-cmd convert --file-version 7 -i trace.dat -o new.dat`,
    );
  }
  const contents = new Contents(cursor.little, checkedPageSize(pageBytes));
  const unpacker = new Unpacker(version === '7' ? cursor.string() : 'none', file.source.size, host);
  if (version === '6') readVersion6(cursor, contents);
  else {
    // The version of the compressor.
    cursor.string();
    await new Version7(cursor, contents, unpacker).read();
  }
  return { contents, unpacker };
}

function describeRecording(
  { uname, cpuCount, taskNames, clocks, times }: Contents,
  sink: TraceSink,
) {
  const [, host, kernel, arch] = uname.split(' ');
  Object.assign(sink.facts, { host, kernel, arch, cpuCount: cpuCount || undefined });
  for (const [, tid, name] of taskNames.matchAll(/^(\d{1,9}) (.+)$/gm)) {
    if (name !== '<...>')
      sink.describeTask(Number(tid), UNKNOWN_TID, sink.strings.intern(name), NaN);
  }
  const ticks = TICK_CLOCKS.find((name) => clocks.has(name));
  if (ticks && !times.convertsTicks) {
    const message = `The trace clock is "${ticks}", which does not count nanoseconds. Each tick is shown as 1 ns, so durations are not real times.`;
    sink.notice({ kind: 'clock-unit', message, command: 'trace-cmd record -C mono -e sched' });
  }
  if (clocks.size > 1) {
    const message = `The buffer instances use different clocks (${[...clocks].join(', ')}), so the order of events between them is unknown.`;
    sink.notice({ kind: 'mixed-clocks', message });
  }
}

function cutMessage(name: string, cutCpus: number[], { isRecovered }: Contents): string {
  const others = cutCpus.length > 1 ? ` and ${plural(cutCpus.length - 1, 'other CPU')}` : '';
  const which = `CPU ${cutCpus[0]}${others}`;
  const loss =
    cutCpus.length > 0
      ? `It stores one CPU after another, so all or some of the events of ${which} are missing. That time is shown as a gap.`
      : 'Any buffer instances after the cut are missing.';
  const guess = isRecovered
    ? " The list of each CPU's data was lost too, so CPU numbers are inferred from the order of the data."
    : '';
  return `${name} is cut short. ${loss}${guess}`;
}

export const read: Reader = async (input) => {
  const { file, sink } = input;
  const { contents, unpacker } = await readContents(input).catch((error: unknown) => {
    if (!(error instanceof OutOfData)) throw error;
    throw new InputError(
      `${file.name} is a trace.dat that is cut short or damaged before its first event. Copy or record it again.`,
    );
  });
  const stored = new StoredEntries(contents.tracing);
  sink.stacks.kallsyms = contents.tracing.kallsyms;
  describeRecording(contents, sink);
  for (const table of unpacker.damagedTables) {
    const message = `Skipped the table of ${table}, whose compressed data is damaged.`;
    sink.notice({ kind: 'skipped-blocks', message });
  }
  if (contents.text) {
    const text = await import('../text/read');
    await text.read({ ...input, file: { name: file.name, source: contents.text } });
  }
  const cutCpus = await readBuffers(input, contents, unpacker, stored);
  if (contents.isCut || cutCpus.length > 0) {
    sink.notice({ kind: 'truncated', message: cutMessage(file.name, cutCpus, contents) });
  }
  return 'trace.dat';
};
