import { InputError } from '../../base/input-error';
import { cachedSource, type ByteSource, type Host } from '../../trace/byte-source';
import { checkSize } from '../compression/budget';
import { DamagedData, piecesOf, type Write } from '../compression/codec';
import { unlessCut, type Cursor } from '../tracepoint/cursor';

/** Returns false if the block is not complete. */
type Codec = (pieces: Iterable<Uint8Array>, write: Write) => boolean | Promise<boolean>;

const CODECS = new Map<string, () => Promise<Codec>>([
  ['zstd', async () => (await import('../compression/zstd')).unzstdFrames],
  ['zlib', async () => (await import('../compression/deflate')).unzlib],
]);

/** A page of these has an impossible length, so its reader marks a gap. */
const UNREADABLE = 0xff;

interface Block {
  data: ByteSource;
  fullBytes: number;
}

interface BlockRun {
  cursor: Cursor;
  count: number;
  /** Set for a CPU's events, which can do without a damaged block. */
  pageBytes?: number;
  /** The file ends within the run. */
  isCut?: boolean;
}

/** Unpacks the blocks of a version 7 file: each is its packed size, its full size, and the data. */
export class Unpacker {
  damagedChunks = 0;
  readonly damagedTables: string[] = [];
  private totalBytes = 0;

  constructor(
    private readonly algorithm: string,
    private readonly fileBytes: number,
    private readonly host: Host,
  ) {}

  /**
   * Unpacks several runs of blocks into one source, and gives the range that each came to.
   * A run that the file cuts short keeps its whole blocks. A damaged block becomes one unreadable page.
   */
  async runs(runs: BlockRun[]) {
    const codec = await CODECS.get(this.algorithm)?.();
    if (!codec) {
      throw new InputError(
        `The trace.dat is compressed with "${this.algorithm.slice(0, 32)}"; perfloupe reads zstd and zlib. Convert it: trace-cmd convert --compression none -i trace.dat -o plain.dat`,
      );
    }
    const spill = this.host.spill();
    const ranges: { offset: number; size: number; isCut: boolean }[] = [];
    let written = 0;
    for (const { cursor, count, pageBytes, isCut = true } of runs) {
      const offset = written;
      let left = count;
      for (; left > 0; left--) {
        const block = unlessCut(() => readBlock(cursor));
        if (!block && (isCut || (cursor.left === 0 && left < count))) break;
        const pieces = (block && (await this.unpack(codec, block))) ?? this.standIn(pageBytes);
        for (const piece of pieces) {
          spill.write(piece);
          written += piece.length;
        }
        if (!block) break;
      }
      ranges.push({ offset, size: written - offset, isCut: isCut && left > 0 });
    }
    return { source: spill.finish(), ranges };
  }

  /** Undefined if the block is damaged. */
  private async unpack(codec: Codec, { data, fullBytes }: Block) {
    const pieces: Uint8Array[] = [];
    let size = 0;
    try {
      const isWhole = await codec(piecesOf(data), (bytes) => {
        checkSize((this.totalBytes += bytes.length), this.fileBytes);
        if ((size += bytes.length) > fullBytes) throw new DamagedData('It is larger than stated.');
        pieces.push(bytes);
      });
      return isWhole && size === fullBytes ? pieces : undefined;
    } catch (error) {
      if (error instanceof DamagedData) return undefined;
      throw error;
    }
  }

  private standIn(pageBytes: number | undefined): Uint8Array[] {
    if (pageBytes === undefined) {
      throw new DamagedData(
        'The compressed data that describes the events of this trace.dat is damaged. Copy or record the file again.',
      );
    }
    this.damagedChunks++;
    checkSize((this.totalBytes += pageBytes), this.fileBytes);
    return [new Uint8Array(pageBytes).fill(UNREADABLE)];
  }

  async block(cursor: Cursor): Promise<ByteSource> {
    return cachedSource((await this.runs([{ cursor, count: 1 }])).source);
  }
}

function readBlock(cursor: Cursor): Block {
  const packedBytes = cursor.u32();
  const fullBytes = cursor.u32();
  return { data: cursor.window(packedBytes), fullBytes };
}
