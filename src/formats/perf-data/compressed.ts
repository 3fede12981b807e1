import { cachedSource, type ByteSource, type Host } from '../../trace/byte-source';
import { checkSize } from '../compression/budget';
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

/** `pieces` are pairs of an offset and a length. Together they are one zstd stream. */
export async function unpackStream(
  source: ByteSource,
  pieces: number[],
  host: Host,
): Promise<ByteSource> {
  const { unzstd } = await import('../compression/zstd');
  const file = cachedSource(source);
  const spill = host.spill();
  function* packed() {
    for (let i = 0; i < pieces.length; i += 2) yield file.read(pieces[i], pieces[i + 1]);
  }
  let written = 0;
  await unzstd(packed(), (bytes) => {
    checkSize((written += bytes.length), source.size);
    spill.write(bytes);
  });
  return spill.finish();
}
