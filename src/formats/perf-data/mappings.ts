/** The records that say what lies where in memory. */
import { hexOf } from '../../symbols/elf-file';
import type { TraceSink } from '../../trace/sink';
import { addressOfWord, KERNEL_FILE, KERNEL_SPACE } from '../../trace/stacks';
import { getSize, textOf, type Cursor } from '../tracepoint/cursor';
import type { Chunk } from '../tracepoint/offset-space';
import { RecordType } from './record-walk';

const Misc = { CpuMode: 7, Data: 1 << 13, HasBuildId: 1 << 14, HasIdSize: 1 << 15 } as const;
const FIRST_GUEST_MODE = 4;
const MAX_BUILD_ID_BYTES = 20;
const KSYMBOL_UNREGISTER = 1;

/** perf makes up records, with no time, for what was there before it. */
const since = (time: number) => (Number.isNaN(time) ? -Infinity : time);

export interface RecordBytes extends Pick<Chunk, 'view' | 'bytes'> {
  at: number;
  end: number;
  little: boolean;
  time: number;
}

export function readMapping(
  sink: TraceSink,
  type: number,
  { view, bytes, at, end, little, time }: RecordBytes,
): void {
  const misc = view.getUint16(at + 4, little);
  if (misc & Misc.Data || (misc & Misc.CpuMode) >= FIRST_GUEST_MODE) return;
  const [start, length, fileOffset] = [16, 24, 32].map((field) =>
    view.getBigUint64(at + field, little),
  );
  const isWide = type === RecordType.Mmap2;
  const hasBuildId = isWide && misc & Misc.HasBuildId;
  const space = view.getInt32(at + 8, little);
  let path = textOf(bytes.subarray(at + (isWide ? 72 : 40), end));
  if (space === KERNEL_SPACE && path.startsWith(KERNEL_FILE)) {
    // The kernel's mapping is named after a symbol, and its file offset is that symbol's address.
    if (fileOffset > 0n)
      sink.facts.kernelAnchor = {
        symbol: path.slice(KERNEL_FILE.length),
        address: addressOfWord(fileOffset),
      };
    path = KERNEL_FILE;
  }
  sink.stacks.mappings.push({
    space: Math.max(space, KERNEL_SPACE),
    time: since(time),
    start: addressOfWord(start),
    end: addressOfWord(start) + Number(length),
    fileOffset: Number(fileOffset),
    path,
    buildId: hasBuildId
      ? hexOf(bytes.subarray(at + 44, at + 44 + Math.min(bytes[at + 40], MAX_BUILD_ID_BYTES)))
      : undefined,
    inode: isWide && !hasBuildId ? getSize(view, at + 48, little) : undefined,
  });
}

/** Code that the kernel generated, such as a BPF program. */
export function readKernelSymbol(
  sink: TraceSink,
  { view, bytes, at, end, little, time }: RecordBytes,
): void {
  if (view.getUint16(at + 22, little) & KSYMBOL_UNREGISTER) return;
  const start = addressOfWord(view.getBigUint64(at + 8, little));
  const symbol = textOf(bytes.subarray(at + 24, end));
  const path = symbol.startsWith('bpf_') ? '[bpf]' : '[kernel.generated]';
  sink.stacks.mappings.push({
    space: KERNEL_SPACE,
    time: since(time),
    start,
    end: start + view.getUint32(at + 16, little),
    fileOffset: 0,
    path,
    symbol,
  });
}

/** Reads what follows the header of a build id's record. Returns a path and its id, or none for a guest's. */
export function readBuildId(misc: number, body: Cursor): [path: string, id: string] | undefined {
  body.skip(4);
  const id = body.bytes(MAX_BUILD_ID_BYTES + 4);
  const size =
    misc & Misc.HasIdSize
      ? Math.min(id[MAX_BUILD_ID_BYTES], MAX_BUILD_ID_BYTES)
      : MAX_BUILD_ID_BYTES;
  const path = body.text(body.left);
  if ((misc & Misc.CpuMode) >= FIRST_GUEST_MODE) return undefined;
  // Where perf found a vmlinux, the kernel's id is listed under that path.
  return [/(^|\/)vmlinux[^/]*$/.test(path) ? KERNEL_FILE : path, hexOf(id.subarray(0, size))];
}
