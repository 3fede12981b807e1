import type { ByteSource } from '../../trace/byte-source';
import { BEST_BLOCK_BYTES, ReadAhead } from '../read-ahead';
import { getSize } from '../tracepoint/cursor';
import type { Chunk } from '../tracepoint/offset-space';
import type { Stage } from '../tracepoint/stage';
import { RECORD_HEADER_BYTES } from './attr';

/** The kernel's records, and from 64 on perf's own. */
export enum RecordType {
  Mmap = 1,
  Lost = 2,
  Comm = 3,
  Throttle = 5,
  Fork = 7,
  Sample = 9,
  Mmap2 = 10,
  LostSamples = 13,
  Switch = 14,
  SwitchCpuWide = 15,
  Ksymbol = 17,
  Cgroup = 19,
  LastOfKernel = 21,
  Attr = 64,
  TracingData = 66,
  BuildId = 67,
  IdIndex = 69,
  Auxtrace = 71,
  ThreadMap = 73,
  CpuMap = 74,
  EventUpdate = 78,
  Feature = 80,
  Compressed = 81,
  Compressed2 = 83,
  LastOfPerf = 84,
}

const RECORDS_TO_RESUME = 4;

/** Records in a file or in unpacked data. */
export interface RecordRange {
  source: ByteSource;
  /** The offset of the source's first byte. */
  base: number;
  start: number;
  end: number;
}

export interface RecordVisitor {
  /** Takes the whole samples from `at` on, and returns where they end. */
  samples(chunk: Chunk, at: number): number;
  other(type: number, chunk: Chunk, at: number, end: number): void;
  /** No record can be told apart in these bytes. */
  damaged(bytes: number): void;
  /** Called before each chunk. */
  progress(share: number): void;
}

export interface WalkEnd {
  /** The offset after the last whole record. */
  offset: number;
  /** It stopped at a record whose size is impossible. */
  isDamaged: boolean;
}

/** Two kinds of record are followed by data that their size leaves out. */
function trailingBytes(type: number, view: DataView, at: number, end: number, little: boolean) {
  const body = at + RECORD_HEADER_BYTES;
  if (type === RecordType.TracingData && body + 4 <= end) return view.getUint32(body, little);
  return type === RecordType.Auxtrace && body + 8 <= end ? getSize(view, body, little) : 0;
}

/** Visits the whole records in a chunk, and returns how many bytes they cover. */
function walkChunk(chunk: Chunk, little: boolean, visitor: RecordVisitor): number {
  const { view } = chunk;
  const { length } = chunk.bytes;
  let at = 0;
  while (at + RECORD_HEADER_BYTES <= length) {
    const type = view.getInt32(at, little);
    const end = at + view.getUint16(at + 6, little);
    if (end < at + RECORD_HEADER_BYTES || end > length) break;
    if (type === RecordType.Sample) at = visitor.samples(chunk, at);
    else {
      visitor.other(type, chunk, at, end);
      const trailing = trailingBytes(type, view, at, end, little);
      if (trailing > length - end) return end + trailing;
      at = (end + trailing) | 0;
    }
  }
  return at;
}

/** Whether a few records of known types follow each other from `at` on, or up to the chunk's end. */
function startsRecords({ view, bytes }: Chunk, at: number, little: boolean): boolean {
  for (let count = 0; count < RECORDS_TO_RESUME; count++) {
    if (at + RECORD_HEADER_BYTES > bytes.length) return at === bytes.length && count > 0;
    const type = view.getUint32(at, little);
    const size = view.getUint16(at + 6, little);
    const isKnown =
      (type > 0 && type <= RecordType.LastOfKernel) ||
      (type >= RecordType.Attr && type <= RecordType.LastOfPerf);
    if (!isKnown || size < RECORD_HEADER_BYTES) return false;
    at += size;
  }
  return true;
}

/** Where records start again after a damaged header at the chunk's start, or 0. The kernel aligns them. */
function resumption(chunk: Chunk, little: boolean): number {
  for (let at = RECORD_HEADER_BYTES; at < chunk.bytes.length; at += RECORD_HEADER_BYTES) {
    if (startsRecords(chunk, at, little)) return at;
  }
  return 0;
}

export async function walkRecords(
  { source, base, start, end }: RecordRange,
  { little, chunkBytes, stage }: { little: boolean; chunkBytes: number; stage: Stage },
  visitor: RecordVisitor,
): Promise<WalkEnd> {
  const ahead = new ReadAhead(source, { start, end, size: Math.min(chunkBytes, BEST_BLOCK_BYTES) });
  let offset = start;
  let wanted = RECORD_HEADER_BYTES;
  while (offset + RECORD_HEADER_BYTES <= end) {
    const bytes = await ahead.from(offset, wanted);
    const chunk = stage.load(bytes.subarray(0, stage.bytes.length), base + offset);
    visitor.progress((offset - start) / (end - start));
    const covered = walkChunk(chunk, little, visitor);
    offset += covered;
    if (covered > 0) {
      wanted = RECORD_HEADER_BYTES;
      continue;
    }
    // The file has shrunk since it was opened.
    if (chunk.bytes.length < wanted) break;
    const size = chunk.view.getUint16(6, little);
    if (size < RECORD_HEADER_BYTES) {
      const rest = source.read(offset, Math.min(stage.bytes.length, end - offset));
      const skipped = resumption(stage.load(rest, base + offset), little);
      if (skipped === 0) return { offset, isDamaged: true };
      visitor.damaged(skipped);
      offset += skipped;
      wanted = RECORD_HEADER_BYTES;
      continue;
    }
    if (offset + size > end) break;
    wanted = size;
  }
  return { offset, isDamaged: false };
}
