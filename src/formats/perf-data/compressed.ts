import { cachedSource, type ByteSource, type Host } from '../../trace/byte-source';
import { checkSize } from '../compression/budget';
import { DamagedData } from '../compression/codec';
import { Cursor, unlessCut } from '../tracepoint/cursor';
import { RECORD_HEADER_BYTES } from './attr';
import { RecordType } from './record-walk';

/** What is left of a compressed record that the file ends in. It can hold thousands of events. */
export function cutPiece(source: ByteSource, offset: number, little: boolean): number[] {
  const cursor = new Cursor(source, little, offset);
  const piece = unlessCut(() => {
    const type = cursor.u32();
    cursor.skip(2);
    const bodyBytes = cursor.u16() - RECORD_HEADER_BYTES;
    if (type !== RecordType.Compressed && type !== RecordType.Compressed2) return undefined;
    const length = type === RecordType.Compressed ? bodyBytes : Math.min(cursor.u64(), bodyBytes);
    return [cursor.offset, Math.max(0, Math.min(length, cursor.left))];
  });
  return piece ?? [];
}

/**
 * `pieces` are pairs of an offset and a length. Together they are one zstd stream, in which each
 * builds on those before it, so a damaged one ends it. `damagedAt` is that piece's offset.
 */
export async function unpackStream(source: ByteSource, pieces: number[], host: Host) {
  const { unzstd } = await import('../compression/zstd');
  const file = cachedSource(source);
  const spill = host.spill();
  let damagedAt: number | undefined;
  function* packed() {
    for (let i = 0; i < pieces.length; i += 2) {
      damagedAt = pieces[i];
      yield file.read(pieces[i], pieces[i + 1]);
    }
    damagedAt = undefined;
  }
  let written = 0;
  try {
    await unzstd(packed(), (bytes) => {
      checkSize((written += bytes.length), source.size);
      spill.write(bytes);
    });
  } catch (error) {
    if (!(error instanceof DamagedData) || written === 0) throw error;
  }
  return { unpacked: spill.finish(), damagedAt };
}

export function damageMessage(name: string, damagedAt: number | undefined): string {
  const where = damagedAt === undefined ? '' : ` near byte ${damagedAt}`;
  return `The compressed records of ${name} are damaged${where}. Each builds on those before it, so the rest cannot be read. perf keeps no checksum, so the last events shown may be wrong.`;
}
