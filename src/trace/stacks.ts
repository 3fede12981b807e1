/** Call stacks as they were recorded. `src/symbols` gives them names. */
import type { ByteSource } from './byte-source';
import type { Lists } from './list-table';

/** Whose address space a frame lies in: a process's pid, or one of the values below. */
export type Space = number;
export const KERNEL_SPACE = -1;
/** User code of a process that the file does not name, a guest or a hypervisor. */
export const UNKNOWN_SPACE = -2;
/** No frame of the program: it stands for the outer frames of a stack that was cut short. */
export const CUT_SPACE = -3;
/** From here down, each space is one binary, and its addresses are those that it was linked at. */
export const FIRST_LINKED_SPACE = -4;

/** Signed, so that a double holds the kernel's exactly too. */
export type Address = number;
export const addressOfHalves = (high: number, low: number): Address =>
  (high | 0) * 2 ** 32 + (low >>> 0);
export const addressOfWord = (word: bigint): Address => Number(BigInt.asIntN(64, word));

/** An index into `FrameColumns`. */
export type FrameId = number;

export interface FrameColumns {
  count: number;
  space: Int32Array;
  /** The halves of the address; both 0 where the file gives none. */
  high: Int32Array;
  low: Int32Array;
  /** 1 where the address is a return address, which follows its call. */
  isReturn: Uint8Array;
  /** What the file itself calls the function and its binary, or 0. */
  symbol: Int32Array;
  module: Int32Array;
}

/** A frame as text gives it, and as it is shown. */
export interface Frame {
  address?: bigint;
  /** With its offset, if known: `vfs_read+0x2c`. */
  symbol?: string;
  module?: string;
}

export interface Mapping {
  space: Space;
  /** From when it holds; -Infinity if from before the recording. */
  time: number;
  start: Address;
  end: Address;
  fileOffset: number;
  /** As the kernel names it: a path, `//anon`, `[vdso]`, `[ext4]`. */
  path: string;
  /** In lower-case hex. */
  buildId?: string;
  inode?: number;
  /** The one function that it holds, for code that the kernel generated, such as a BPF program. */
  symbol?: string;
}

/** A process's mappings are replaced: at a fork by its parent's, at an exec by none. */
export interface SpaceReset {
  space: Space;
  time: number;
  parent?: Space;
}

export const KERNEL_FILE = '[kernel.kallsyms]';

/** What the events of one type measure, if they are samples. */
export interface Sampling {
  /** Of the period. `samples` where the file gives none, `events` for cycles, faults and the like. */
  unit: 'ns' | 'events' | 'samples';
  /** The period is the time for which a thread was off the CPU. */
  isOffCpu?: boolean;
  /** They are totals, or have no time for another reason. */
  isUntimed?: boolean;
  /** Its stacks name their own thread, if any, as folded stacks do. */
  hasOwnRoot?: boolean;
}

/** The events that count nanoseconds. */
export const unitOfEvent = (name: string) =>
  /^(cpu-clock|task-clock|offcpu-time)$/.test(name) ? 'ns' : 'events';

/** How `perf record --call-graph dwarf` stored the registers and the top of the user stack. */
export interface CopyLayout {
  source: Pick<ByteSource, 'read'>;
  /** Which of perf's registers are there, from the lowest bit up. */
  registerMask: bigint;
}

/** User stacks that are still to be unwound. These have an entry for each. */
export interface StackCopies {
  layout: CopyLayout[];
  space: Space[];
  /** Of its first register. */
  offset: number[];
  /** One more than the index of each row's copy, or 0. */
  ofRow: Uint32Array;
}

/** Columns by row may be shorter than the trace, or empty: the rows past their end have 0. */
export interface Stacks {
  frames: FrameColumns;
  /** The distinct stacks, each a list of FrameIds with the innermost first. */
  lists: Lists;
  /** Each row's index in `lists`. */
  ofRow: Uint32Array;
  /** Each row's period, less 1. */
  extraPeriod: Float64Array;
  /** By the id of the event type. */
  samplings: Map<number, Sampling>;
  copies: StackCopies;
  /** In file order. */
  mappings: Mapping[];
  resets: SpaceReset[];
  /** By path, for mappings that have none of their own. */
  buildIds: Map<string, string>;
  /** The recording machine's /proc/kallsyms, where the file holds it. */
  kallsyms?: ByteSource;
}

export const periodOf = ({ extraPeriod }: Stacks, row: number): number =>
  row < extraPeriod.length ? extraPeriod[row] + 1 : 1;

export const copyOf = ({ copies: { ofRow } }: Stacks, row: number): number =>
  row < ofRow.length ? ofRow[row] - 1 : -1;

export const recordedStackOf = ({ ofRow }: Stacks, row: number): number =>
  row < ofRow.length ? ofRow[row] : 0;

export const hasStack = (stacks: Stacks, row: number): boolean =>
  recordedStackOf(stacks, row) > 0 || copyOf(stacks, row) >= 0;

export const hasAnyStack = ({ lists, copies }: Stacks) =>
  lists.count > 1 || copies.space.length > 0;
