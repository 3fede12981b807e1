import { InputError } from '../../base/input-error';
import { cachedSource, type ByteSource, type Host } from '../../trace/byte-source';
import { checkSize } from '../compression/budget';
import { piecesOf, type Write } from '../compression/codec';
import { unlessCut, type Cursor } from '../tracepoint/cursor';

/** Unpacks blocks that are each complete in themselves. */
type Codec = (blocks: Iterable<ByteSource>, write: Write) => Promise<void>;

const damaged = () =>
  new InputError('The compressed data in the trace.dat is damaged. Copy or record the file again.');

async function zstd(blocks: Iterable<ByteSource>, write: Write): Promise<void> {
  const { unzstd } = await import('../compression/zstd');
  function* pieces() {
    for (const block of blocks) yield* piecesOf(block);
  }
  await unzstd(pieces(), write);
}

async function zlib(blocks: Iterable<ByteSource>, write: Write): Promise<void> {
  const { unzlib } = await import('../compression/deflate');
  for (const block of blocks) await unzlib(piecesOf(block), write, block);
}

const CODECS = new Map<string, Codec>(Object.entries({ zstd, zlib }));

/** Unpacks the blocks of a version 7 file: each is its packed size, its full size, and the data. */
export class Unpacker {
  private totalBytes = 0;

  constructor(
    private readonly algorithm: string,
    private readonly fileBytes: number,
    private readonly host: Host,
  ) {}

  /**
   * Unpacks several runs of blocks into one source, and gives the range that each came to.
   * A run that the file cuts short keeps its whole blocks.
   */
  async runs(runs: { cursor: Cursor; count: number }[]) {
    const codec = CODECS.get(this.algorithm);
    if (!codec) {
      throw new InputError(
        `The trace.dat is compressed with "${this.algorithm.slice(0, 32)}"; perfloupe reads zstd and zlib. Convert it: trace-cmd convert --compression none -i trace.dat -o plain.dat`,
      );
    }
    const spill = this.host.spill();
    const ranges: { offset: number; size: number; isCut: boolean }[] = [];
    let written = 0;
    let promised = 0;
    function* blocks() {
      for (const { cursor, count } of runs) {
        const offset = written;
        let left = count;
        for (; left > 0; left--) {
          const block = unlessCut(() => readBlock(cursor));
          if (!block) break;
          promised += block.fullBytes;
          yield block.data;
          if (written !== promised) throw damaged();
        }
        ranges.push({ offset, size: written - offset, isCut: left > 0 });
      }
    }
    await codec(blocks(), (bytes) => {
      written += bytes.length;
      if (written > promised) throw damaged();
      checkSize((this.totalBytes += bytes.length), this.fileBytes);
      spill.write(bytes);
    });
    return { source: spill.finish(), ranges };
  }

  async block(cursor: Cursor): Promise<ByteSource> {
    return cachedSource((await this.runs([{ cursor, count: 1 }])).source);
  }
}

function readBlock(cursor: Cursor): { data: ByteSource; fullBytes: number } {
  const packedBytes = cursor.u32();
  const fullBytes = cursor.u32();
  return { data: cursor.window(packedBytes), fullBytes };
}
