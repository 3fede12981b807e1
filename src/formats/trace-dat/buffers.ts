import { InputError } from '../../base/input-error';
import { plural } from '../../base/units';
import { cachedSource, sourceWindow, type ByteSource } from '../../trace/byte-source';
import { UNKNOWN_CPU } from '../../trace/trace';
import type { ReaderInput } from '../format';
import { Cursor, unlessCut } from '../tracepoint/cursor';
import { BEST_BLOCK_BYTES, ReadAhead } from '../read-ahead';
import { STAGED_BYTES } from '../tracepoint/layout';
import { Stage } from '../tracepoint/stage';
import type { Unpacker } from './compression';
import type { Contents } from './contents';
import { parseCpuStats } from './cpu-stats';
import { Entries } from './entries';
import { checkedPageSize, Pages } from './pages';
import { Repeats } from './repeats';
import type { StoredEntries } from './stored-entries';

/** One CPU's plain pages, as far as they are there. */
interface Run {
  buffer: number;
  cpu: number;
  source: ByteSource;
  /** The offset of the source's first byte. */
  base: number;
  offset: number;
  size: number;
  isCut: boolean;
}

async function runsOf(
  source: ByteSource,
  { buffers, tracing }: Contents,
  unpacker: Unpacker,
  { offsets }: StoredEntries,
): Promise<Run[]> {
  const base = offsets.add(source);
  const runs = buffers.flatMap(({ cpus }, buffer) =>
    cpus
      .filter(({ size }) => size > 0)
      .map(({ cpu, offset, size }): Run => {
        const present = Math.max(0, Math.min(size, source.size - offset));
        return { buffer, cpu, source, base, offset, size: present, isCut: present < size };
      }),
  );
  if (runs.reduce((sum, { size }) => sum + size, 0) > source.size) {
    throw new InputError("The trace.dat is damaged: its CPUs' data overlaps.");
  }
  const packed = runs.filter(({ buffer }) => buffers[buffer].isCompressed);
  if (packed.length === 0) return runs;
  const file = cachedSource(source);
  const unpacked = await unpacker.runs(
    packed.map(({ buffer, offset, size, isCut }) => {
      // trace-cmd leaves the count of blocks out of the size.
      const cursor = new Cursor(
        sourceWindow(file, offset, Math.min(size + 4, file.size - offset)),
        tracing.little,
      );
      const pageBytes = checkedPageSize(buffers[buffer].pageBytes);
      const count = unlessCut(() => cursor.u32()) ?? 1;
      return { cursor, count, pageBytes, isCut: isCut || offset + size + 4 > file.size };
    }),
  );
  const moved = { source: unpacked.source, base: offsets.add(unpacked.source) };
  packed.forEach((run, index) => Object.assign(run, moved, unpacked.ranges[index]));
  return runs;
}

/** Reads every buffer's events, and returns the CPUs whose data is cut short. */
export async function readBuffers(
  { file, sink, chunkBytes }: ReaderInput,
  contents: Contents,
  unpacker: Unpacker,
  stored: StoredEntries,
): Promise<number[]> {
  const runs = await runsOf(file.source, contents, unpacker, stored);
  const pageBytesOf = (buffer: number) => checkedPageSize(contents.buffers[buffer].pageBytes);
  const largestPage = runs.reduce((most, { buffer }) => Math.max(most, pageBytesOf(buffer)), 0);
  const stage = new Stage(sink.batch, STAGED_BYTES + largestPage);
  const hasInstances = runs.some(({ buffer }) => buffer !== runs[0].buffer);
  const repeats = hasInstances ? new Repeats(contents.clocks.size <= 1) : undefined;
  const entries = new Entries(sink, contents.tracing, stored, stage, repeats);
  const stats = parseCpuStats(contents.cpuStats);
  const pages = new Pages(contents, sink, entries);
  const totalBytes = runs.reduce((sum, { size }) => sum + size, 0);
  let doneBytes = 0;
  for (const { buffer, cpu, source, base, offset, size, isCut } of runs) {
    const { name } = contents.buffers[buffer];
    const pageBytes = pageBytesOf(buffer);
    const wholePages = (bytes: number) => Math.ceil(bytes / pageBytes) * pageBytes;
    const step = wholePages(Math.min(chunkBytes, BEST_BLOCK_BYTES));
    const staged = wholePages(STAGED_BYTES);
    if (name) stored.instances.push({ name, start: base + offset, end: base + offset + size });
    entries.startCpu(buffer);
    const { markedPages } = pages;
    const ahead = new ReadAhead(source, { start: offset, end: offset + size, size: step });
    for (let done = 0; done < size; done += step) {
      const bytes = await ahead.from(offset + done);
      sink.progress(doneBytes / totalBytes);
      for (let at = 0; at < bytes.length; at += staged) {
        const chunk = stage.load(bytes.subarray(at, at + staged), base + offset + done + at);
        pages.readAll(chunk, pageBytes, cpu);
      }
      doneBytes += bytes.length;
    }
    const { overrun = 0, dropped = 0 } = stats.get(name)?.get(cpu) ?? {};
    if (overrun > 0 && pages.markedPages === markedPages && !isCut) {
      sink.loss(UNKNOWN_CPU, overrun);
      sink.coverage.addEdge({ edge: 'start', cause: 'overwritten', cpu });
    }
    if (isCut) sink.bufferEnds(cpu, null, 'unread');
    else if (dropped > 0) sink.bufferEnds(cpu, dropped, 'buffer-full');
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
  return [...new Set(runs.filter(({ isCut }) => isCut).map(({ cpu }) => cpu))];
}
