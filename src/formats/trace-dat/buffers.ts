import { plural } from '../../base/units';
import { UNKNOWN_CPU } from '../../trace/trace';
import type { ReaderInput } from '../format';
import { STAGED_BYTES } from '../tracepoint/layout';
import { Stage } from '../tracepoint/stage';
import type { Unpacker } from './compression';
import type { Contents } from './contents';
import { CpuData } from './cpu-data';
import { parseCpuStats } from './cpu-stats';
import { Entries } from './entries';
import { Pages } from './pages';
import { Repeats } from './repeats';
import type { StoredEntries } from './stored-entries';

/** Reads every buffer's events, and returns the CPUs whose data is cut short. */
export async function readBuffers(
  input: ReaderInput,
  contents: Contents,
  unpacker: Unpacker,
  stored: StoredEntries,
): Promise<number[]> {
  const { sink } = input;
  const data = new CpuData(input, contents, unpacker, stored.offsets);
  const { runs } = data;
  const largestPage = runs.reduce((most, { pageBytes }) => Math.max(most, pageBytes), 0);
  const stage = new Stage(sink.batch, STAGED_BYTES + largestPage);
  const hasInstances = runs.some(({ buffer }) => buffer !== runs[0].buffer);
  const repeats = hasInstances ? new Repeats(contents.clocks.size <= 1) : undefined;
  const entries = new Entries(sink, contents.tracing, stored, stage, repeats);
  const stats = parseCpuStats(contents.cpuStats);
  const pages = new Pages(contents, sink, entries);
  const cutCpus = new Set<number>();
  try {
    for (const run of runs) {
      const { buffer, cpu, pageBytes } = run;
      const { name } = contents.buffers[buffer];
      const staged = Math.ceil(STAGED_BYTES / pageBytes) * pageBytes;
      entries.startCpu(buffer);
      const { markedPages } = pages;
      const { start, end, isCut } = await data.read(run, (bytes, offset) => {
        for (let at = 0; at < bytes.length; at += staged)
          pages.readAll(stage.load(bytes.subarray(at, at + staged), offset + at), pageBytes, cpu);
      });
      if (name) stored.instances.push({ name, start, end });
      const { overrun = 0, dropped = 0 } = stats.get(name)?.get(cpu) ?? {};
      if (overrun > 0 && pages.markedPages === markedPages && !isCut) {
        sink.loss(UNKNOWN_CPU, overrun);
        sink.coverage.addEdge({ edge: 'start', cause: 'overwritten', cpu });
      }
      if (isCut) {
        sink.bufferEnds(cpu, null, 'unread');
        cutCpus.add(cpu);
      } else if (dropped > 0) sink.bufferEnds(cpu, dropped, 'buffer-full');
    }
  } finally {
    await data.close();
  }
  for (const notice of entries.notices()) sink.notice(notice);
  if (unpacker.damagedChunks > 0) {
    const message = `Skipped ${plural(unpacker.damagedChunks, 'chunk')} of events whose compressed data is damaged. That time is shown as a gap.`;
    sink.notice({ kind: 'skipped-blocks', message });
  }
  const damagedPages = pages.damagedPages - unpacker.damagedChunks;
  if (damagedPages > 0) {
    const message = `Skipped all or part of ${plural(damagedPages, 'damaged page')} of events. That time is shown as a gap.`;
    sink.notice({ kind: 'skipped-records', message });
  }
  return [...cutCpus];
}
