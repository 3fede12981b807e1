import { InputError } from '../../base/input-error';
import { joined } from '../../base/bytes';
import { cachedSource, sourceWindow, type ByteSource, type Spill } from '../../trace/byte-source';
import type { ReaderInput } from '../format';
import { BEST_BLOCK_BYTES, ReadAhead } from '../read-ahead';
import { Cursor, unlessCut } from '../tracepoint/cursor';
import type { OffsetSpace } from '../tracepoint/offset-space';
import type { BlockRun, Stretch, Unpacker } from './compression';
import type { Contents } from './contents';
import { checkedPageSize } from './pages';

/** One CPU's data in one buffer, as far as it is there. */
export interface Run {
  buffer: number;
  cpu: number;
  pageBytes: number;
  isPacked: boolean;
  offset: number;
  size: number;
  isCut: boolean;
}

/** Takes whole pages, unless the run ends inside one. The bytes hold until it returns. */
type TakePages = (bytes: Uint8Array, offset: number) => void;

function runsOf(source: ByteSource, { buffers }: Contents): Run[] {
  const runs = buffers.flatMap(({ cpus, pageBytes, isCompressed }, buffer) =>
    cpus
      .filter(({ size }) => size > 0)
      .map(({ cpu, offset, size }): Run => {
        const present = Math.max(0, Math.min(size, source.size - offset));
        return {
          buffer,
          cpu,
          pageBytes: checkedPageSize(pageBytes),
          isPacked: isCompressed,
          offset,
          size: present,
          isCut: present < size,
        };
      }),
  );
  if (runs.reduce((sum, { size }) => sum + size, 0) > source.size) {
    throw new InputError("The trace.dat is damaged: its CPUs' data overlaps.");
  }
  return runs;
}

function blocksOf(
  file: ByteSource,
  { offset, size, pageBytes, isCut }: Run,
  little: boolean,
): BlockRun {
  // trace-cmd leaves the count of blocks out of the size.
  const cursor = new Cursor(
    sourceWindow(file, offset, Math.min(size + 4, file.size - offset)),
    little,
  );
  const count = unlessCut(() => cursor.u32()) ?? 1;
  return { cursor, count, pageBytes, isCut: isCut || offset + size + 4 > file.size };
}

/** The pages of each run in turn. Packed ones are unpacked as they are asked for, and kept for showing their fields. */
export class CpuData {
  readonly runs: Run[];
  private readonly stretches: AsyncGenerator<Stretch, void>;
  private readonly totalBytes: number;
  private doneBytes = 0;
  private spill: Spill | undefined;
  /** The offset of the next byte that is unpacked. Those follow the file's own. */
  private unpackedEnd: number;

  constructor(
    private readonly input: ReaderInput,
    contents: Contents,
    unpacker: Unpacker,
    private readonly offsets: OffsetSpace,
  ) {
    const { source } = input.file;
    this.runs = runsOf(source, contents);
    this.totalBytes = this.runs.reduce((sum, { size }) => sum + size, 0);
    this.unpackedEnd = offsets.add(source) + source.size;
    const file = cachedSource(source);
    const packed = this.runs.filter(({ isPacked }) => isPacked);
    const blocks = packed.map((run) => blocksOf(file, run, contents.tracing.little));
    this.stretches = unpacker.stretches(blocks, input.helpers);
  }

  /** Returns the offsets at which its pages lie, and whether they end early. */
  read(run: Run, take: TakePages): Promise<{ start: number; end: number; isCut: boolean }> {
    return run.isPacked ? this.readPacked(run, take) : this.readPlain(run, take);
  }

  async close(): Promise<void> {
    await this.stretches.return();
    if (this.spill) this.offsets.add(this.spill.finish());
  }

  private async readPlain({ offset: start, size, pageBytes, isCut }: Run, take: TakePages) {
    const { file, chunkBytes } = this.input;
    const step = Math.ceil(Math.min(chunkBytes, BEST_BLOCK_BYTES) / pageBytes) * pageBytes;
    const end = start + size;
    const ahead = new ReadAhead(file.source, { start, end, size: step });
    for (let offset = start; offset < end; offset += step) {
      const bytes = await ahead.from(offset);
      this.advance(bytes.length);
      take(bytes, offset);
    }
    return { start, end, isCut };
  }

  private async readPacked({ pageBytes }: Run, take: TakePages) {
    const start = this.unpackedEnd;
    // trace-cmd packs whole pages, but the format does not say that it must.
    for (let rest: Uint8Array = new Uint8Array(0); ;) {
      const { bytes, packedBytes, end } = (await this.stretches.next()).value!;
      (this.spill ??= this.input.host.spill()).write(bytes);
      this.advance(packedBytes);
      const pages = rest.length > 0 ? joined([rest, bytes]) : bytes;
      const whole = end ? pages.length : pages.length - (pages.length % pageBytes);
      take(pages.subarray(0, whole), this.unpackedEnd - rest.length);
      rest = pages.slice(whole);
      this.unpackedEnd += bytes.length;
      if (end) return { start, end: this.unpackedEnd, isCut: end.isCut };
    }
  }

  private advance(bytes: number): void {
    this.input.sink.progress(this.doneBytes > 0 ? this.doneBytes / this.totalBytes : 0);
    this.doneBytes += bytes;
  }
}
