import { KERNEL_FILE, KERNEL_SPACE, type Address, type Mapping } from '../trace/stacks';
import type { Trace } from '../trace/trace';
import { symbolAt, type FoundSymbol, type SymbolFile, type SymbolList } from './symbol-list';

const PAGE_BYTES = 4096;

/** `[virtio_blk]`, or the path of `virtio-blk.ko.xz`, is `virtio_blk`. */
export const moduleNameOf = (path: string) =>
  path.replace(/^.*\/|\.ko(\.\w+)?$|^\[|\]$/g, '').replaceAll('-', '_');

export type KernelSymbol = FoundSymbol & { module?: string };

/** A kallsyms or vmlinux, moved to where the recording's boot had the kernel and each module. */
export class KernelNames {
  /** How far the file's addresses lie above the recording's. */
  readonly shift: number;
  private readonly modules: {
    name: string;
    symbols: SymbolList;
    shift: number;
    mapping?: Mapping;
  }[];

  constructor(
    readonly file: SymbolFile,
    { facts: { kernelAnchor: anchor }, stacks }: Trace,
  ) {
    const listedAt = anchor && file.marks[anchor.symbol];
    this.shift = anchor && listedAt !== undefined ? listedAt - anchor.address : 0;
    const mappings = new Map(
      stacks.mappings
        .filter(({ space, path }) => space === KERNEL_SPACE && path !== KERNEL_FILE)
        .map((mapping) => [moduleNameOf(mapping.path), mapping]),
    );
    this.modules = file.modules.flatMap(([name, symbols]) => {
      const mapping = mappings.get(name);
      if (!mapping) return this.shift === 0 ? { name, symbols, shift: 0 } : [];
      const isInPlace = symbols.starts.some(
        (start) => start >= mapping.start && start < mapping.start + PAGE_BYTES,
      );
      if (this.shift === 0 && isInPlace) return { name, symbols, shift: 0 };
      // Its data moves apart from its code, so only addresses in the mapping are named.
      const base = file.marks[`[${name}]`];
      if (base === undefined) return [];
      return {
        name,
        symbols,
        mapping,
        shift: Math.floor(base / PAGE_BYTES) * PAGE_BYTES - mapping.start,
      };
    });
  }

  symbolAt(address: Address): KernelSymbol | undefined {
    let best: KernelSymbol | undefined = symbolAt(this.file.symbols, address + this.shift);
    for (const { name, symbols, shift, mapping } of this.modules) {
      if (mapping && (address < mapping.start || address >= mapping.end)) continue;
      const found = symbolAt(symbols, address + shift);
      if (found && found.offset < (best?.offset ?? Infinity)) best = { ...found, module: name };
    }
    return best;
  }
}
