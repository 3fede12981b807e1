import { cachedSource, type ByteSource, type Host } from '../../trace/byte-source';
import { checkSize } from '../compression/budget';
import { DamagedData, piecesOf } from '../compression/codec';
import { turnOf, withAnswers, type Helpers } from '../helpers';
import { unlessCut, type Cursor } from '../tracepoint/cursor';
import { unpackBlocks, type Block, type BlockJob } from './unpack-blocks';

/** Unpacked. It stays in the processor's cache until it is decoded. */
const JOB_BYTES = 1 << 20;
/** A smaller file gains less than it costs to start a helper. */
const LEAST_SHARED_BYTES = 16 << 20;
/** Unpacking costs the reader about as much as all else that it does with the bytes. */
const MAX_HELPERS = 2;

export interface BlockRun {
  cursor: Cursor;
  count: number;
  /** For a CPU's events, which can do without a damaged block; otherwise 0. */
  pageBytes: number;
  /** The file ends within the run. */
  isCut: boolean;
}

/** What some blocks of a run came to. The bytes hold until the next stretch is asked for. */
export interface Stretch {
  bytes: Uint8Array;
  /** Of the file. */
  packedBytes: number;
  /** Set on the run's last stretch. */
  end?: { isCut: boolean };
}

type Job = BlockJob<ByteSource> & Omit<Stretch, 'bytes'> & { fullBytes: number };

/** Unpacks the blocks of a version 7 file: each is its packed size, its full size, and the data. */
export class Unpacker {
  damagedChunks = 0;
  readonly damagedTables: string[] = [];
  private totalBytes = 0;
  private readonly memory = new ArrayBuffer(2 * JOB_BYTES);

  constructor(
    private readonly algorithm: string,
    private readonly fileBytes: number,
    private readonly host: Host,
  ) {}

  /** A run that the file cuts short keeps its whole blocks. A damaged block becomes one unreadable page. */
  async *stretches(runs: BlockRun[], helpers?: Helpers): AsyncGenerator<Stretch, void> {
    const isLarge = this.fileBytes >= LEAST_SHARED_BYTES;
    const length = helpers && isLarge && runs.length > 0 ? Math.min(helpers.count, MAX_HELPERS) : 0;
    const threads = Array.from({ length }, () => helpers!.start());
    const ask = (job: Job, index: number) =>
      Math.max(job.fullBytes, job.packedBytes) <= 2 * JOB_BYTES
        ? threads[turnOf(index, length, 0)]?.ask('unpack', inMemory(job))
        : undefined;
    const means = { piecesOf, memory: this.memory, count: this.count };
    try {
      for await (const [job, answer] of withAnswers(this.jobsOf(runs), ask)) {
        if (answer) this.count(answer.bytes.length);
        const { bytes, damagedBlocks } = answer ?? (await unpackBlocks(job, means));
        if (damagedBlocks > 0 && job.pageBytes === 0) {
          throw new DamagedData(
            'The compressed data that describes the events of this trace.dat is damaged. Copy or record the file again.',
          );
        }
        this.damagedChunks += damagedBlocks;
        yield { bytes, packedBytes: job.packedBytes, end: job.end };
      }
    } finally {
      for (const thread of threads) thread.end();
    }
  }

  /** Blocks that describe the recording. */
  async blocks(cursor: Cursor, count: number): Promise<ByteSource> {
    const spill = this.host.spill();
    for await (const { bytes } of this.stretches([{ cursor, count, pageBytes: 0, isCut: true }]))
      spill.write(bytes);
    return spill.finish();
  }

  async block(cursor: Cursor): Promise<ByteSource> {
    return cachedSource(await this.blocks(cursor, 1));
  }

  private readonly count = (bytes: number) => checkSize((this.totalBytes += bytes), this.fileBytes);

  private *jobsOf(runs: BlockRun[]): Generator<Job> {
    const { algorithm } = this;
    for (const { cursor, count, pageBytes, isCut } of runs) {
      const newJob = (): Job => ({
        algorithm,
        blocks: [],
        pageBytes,
        packedBytes: 0,
        fullBytes: 0,
      });
      let job = newJob();
      let left = count;
      for (; left > 0; left--) {
        const block = unlessCut(() => readBlock(cursor));
        if (!block && (isCut || (cursor.left === 0 && left < count))) break;
        job.blocks.push(block);
        job.packedBytes += block?.data.size ?? 0;
        job.fullBytes += Math.max(block?.fullBytes ?? 0, pageBytes);
        if (!block) break;
        if (job.fullBytes < JOB_BYTES) continue;
        yield job;
        job = newJob();
      }
      yield { ...job, end: { isCut: isCut && left > 0 } };
    }
  }
}

function readBlock(cursor: Cursor): Block<ByteSource> {
  const packedBytes = cursor.u32();
  const fullBytes = cursor.u32();
  return { data: cursor.window(packedBytes), fullBytes };
}

const inMemory = ({ algorithm, blocks, pageBytes }: Job): BlockJob<Uint8Array> => ({
  algorithm,
  pageBytes,
  // A view would take its whole buffer along.
  blocks: blocks.map(
    (block) => block && { ...block, data: block.data.read(0, block.data.size).slice() },
  ),
});
