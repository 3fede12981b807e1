import type { Address } from '../trace/stacks';
import type { UnwindTable } from './unwind-table';

/** Names for stretches of addresses that do not overlap, in order. */
export interface SymbolList {
  starts: Address[];
  ends: Address[];
  names: string[];
}

/** A part of an ELF file that is mapped as code. */
export interface Segment {
  /** Undefined in a separate debug file, which lacks the code. */
  offset?: number;
  address: Address;
  size: number;
}

/** What an ELF file, a kallsyms or a JIT map tells. It holds none of the file's other bytes, and JSON can carry it. */
export interface SymbolFile {
  buildId?: string;
  symbols: SymbolList;
  segments: Segment[];
  /** Where a kernel has `_text`, `_etext` and their like, and as `[name]` each module's first function. */
  marks: Record<string, Address | undefined>;
  /** Of a kallsyms: each module's own symbols. */
  modules: [name: string, SymbolList][];
  unwind?: UnwindTable;
  /** The recording has no build id for it, and a user's file was taken by its name and size. */
  isMatchedByName?: boolean;
}

export interface FoundSymbol {
  name: string;
  offset: number;
}

export const KERNEL_MARK = /^_(text|stext|etext|edata)$/;

/** The index of the last of the sorted numbers that is at most `limit`, or -1. */
export function lastAtMost(sorted: ArrayLike<number>, limit: number): number {
  let low = 0;
  for (let high = sorted.length; low < high;) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] <= limit) low = middle + 1;
    else high = middle;
  }
  return low - 1;
}

export function symbolAt(
  { starts, ends, names }: SymbolList,
  address: Address,
): FoundSymbol | undefined {
  const at = lastAtMost(starts, address);
  return at >= 0 && address < ends[at]
    ? { name: names[at], offset: address - starts[at] }
    : undefined;
}

export interface ListedSymbol {
  start: Address;
  /** It ends sooner where the next one starts. */
  end: Address;
  name: string;
}

/** Of several symbols at one address, the last that is given wins. */
export function symbolListOf(symbols: ListedSymbol[]): SymbolList {
  const sorted = symbols.sort((a, b) => a.start - b.start);
  const kept = sorted.filter(({ start }, at) => start !== sorted[at + 1]?.start);
  return {
    starts: kept.map(({ start }) => start),
    ends: kept.map(({ end }, at) => Math.min(end, kept[at + 1]?.start ?? end)),
    names: kept.map(({ name }) => name),
  };
}

/** As `vfs_read+0x2c`; at its very start, the name alone. */
export const withOffset = ({ name, offset }: FoundSymbol) =>
  offset === 0 ? name : `${name}+0x${offset.toString(16)}`;
