import type { FrameKind } from '../base/frame-names';
import {
  addressOfHalves,
  CUT_SPACE,
  KERNEL_FILE,
  KERNEL_SPACE,
  UNKNOWN_SPACE,
} from '../trace/stacks';
import type { Address, FrameColumns, FrameId, Mapping } from '../trace/stacks';
import type { StringTable } from '../trace/string-table';
import type { AddressSpaces, Placement } from './address-spaces';
import type { Binaries } from './binaries';
import type { Demangler } from './demangle';
import type { FunctionId, FunctionTable } from './function-table';
import { moduleNameOf, type KernelNames } from './kernel-names';
import { symbolAt, type FoundSymbol } from './symbol-list';
import { isAnonymous, jitMapPath } from './wanted';

/** All that names come from. */
export interface Naming {
  strings: StringTable;
  spaces: AddressSpaces;
  binaries: Binaries;
  kernel: () => KernelNames | undefined;
  demangle: Demangler;
  functions: FunctionTable;
}

/** What a frame is at some time. */
export interface Resolved {
  kind: FrameKind;
  module: string;
  symbol: FoundSymbol | undefined;
}

const ALWAYS: Placement = { mapping: undefined, fromNs: -Infinity, toNs: Infinity };
const PRINTED_OFFSET = /^(.*?)(?:\+0x([\da-f]+))?$/s;

function kindOfPath(path: string): FrameKind {
  if (path !== '' && (isAnonymous(path) || /\/jitted-\d+-\d+\.so$|\.(oat|odex)$/.test(path)))
    return 'generated';
  return /\.so(\.[\d.]+)?( \(deleted\))?$|^\[(vdso|vsyscall)/.test(path) ? 'library' : 'program';
}

/** Names the frames of one table. A frame's function is kept for as long as its mapping holds. */
export class FrameNamer {
  private readonly ids: FunctionId[] = [];
  private readonly fromNs: number[] = [];
  private readonly toNs: number[] = [];

  constructor(
    private readonly frames: FrameColumns,
    private readonly naming: Naming,
  ) {}

  functionOf(frame: FrameId, ns: number): FunctionId {
    if (frame < this.ids.length && ns >= this.fromNs[frame] && ns < this.toNs[frame])
      return this.ids[frame];
    while (this.ids.length <= frame)
      for (const column of [this.ids, this.fromNs, this.toNs]) column.push(0);
    const placement = this.place(frame, ns);
    const { kind, module, symbol } = this.resolve(frame, placement.mapping);
    const file = module.slice(module.lastIndexOf('/') + 1) || 'unknown';
    const name = symbol?.name ?? (file.startsWith('[') ? file : `[${file}]`);
    this.fromNs[frame] = placement.fromNs;
    this.toNs[frame] = placement.toNs;
    return (this.ids[frame] = this.naming.functions.intern(name, kind, module, !symbol));
  }

  resolveAt(frame: FrameId, ns: number): Resolved {
    return this.resolve(frame, this.place(frame, ns).mapping);
  }

  private addressOf(frame: FrameId): Address {
    return addressOfHalves(this.frames.high[frame], this.frames.low[frame]);
  }

  private place(frame: FrameId, ns: number): Placement {
    const { space, isReturn, symbol } = this.frames;
    if (symbol[frame] !== 0 || space[frame] === UNKNOWN_SPACE || space[frame] === CUT_SPACE)
      return ALWAYS;
    return this.naming.spaces.place(space[frame], this.addressOf(frame) - isReturn[frame], ns);
  }

  private resolve(frame: FrameId, mapping: Mapping | undefined): Resolved {
    const { frames, naming } = this;
    const space = frames.space[frame];
    if (space === CUT_SPACE)
      return { kind: 'note', module: '', symbol: { name: '[cut]', offset: 0 } };
    const printedModule = naming.strings.get(frames.module[frame]);
    if (frames.symbol[frame] !== 0) {
      const [, name, offset = '0'] = PRINTED_OFFSET.exec(naming.strings.get(frames.symbol[frame]))!;
      const kind = space === KERNEL_SPACE ? 'kernel' : kindOfPath(printedModule);
      return {
        kind,
        module: printedModule,
        symbol: { name: naming.demangle(name), offset: parseInt(offset, 16) },
      };
    }
    // A call may be its function's last instruction, so the byte before a return address is looked up.
    const back =
      space === KERNEL_SPACE && this.isInterruptedEntry(frame) ? 0 : frames.isReturn[frame];
    const address = this.addressOf(frame) - back;
    const resolved =
      space === KERNEL_SPACE
        ? this.inKernel(address, mapping, printedModule)
        : this.inProcess(address, mapping, printedModule);
    const { symbol } = resolved;
    return {
      ...resolved,
      symbol: symbol && { name: naming.demangle(symbol.name), offset: symbol.offset + back },
    };
  }

  /** An interrupt may come at a function's first instruction. No call returns there from the padding before it. */
  private isInterruptedEntry(frame: FrameId): boolean {
    const kernel = this.naming.kernel();
    const address = this.addressOf(frame);
    if (kernel?.symbolAt(address)?.offset !== 0) return false;
    return /^__(pfx|cfi)_/.test(kernel.symbolAt(address - 1)?.name ?? '__pfx_');
  }

  private inKernel(
    address: Address,
    mapping: Mapping | undefined,
    printedModule: string,
  ): Resolved {
    if (mapping?.symbol)
      return {
        kind: 'generated',
        module: mapping.path,
        symbol: { name: mapping.symbol, offset: address - mapping.start },
      };
    const symbol = this.naming.kernel()?.symbolAt(address);
    const module = symbol
      ? symbol.module
      : mapping && mapping.path !== KERNEL_FILE && moduleNameOf(mapping.path);
    // An excerpt has no mappings, and gives the module of each frame.
    const other =
      !symbol && /^\[(?!unknown])\w+]$/.test(printedModule) ? printedModule : KERNEL_FILE;
    return { kind: 'kernel', module: module ? `[${module}]` : other, symbol };
  }

  private inProcess(
    address: Address,
    mapping: Mapping | undefined,
    printedModule: string,
  ): Resolved {
    if (!mapping)
      return { kind: kindOfPath(printedModule), module: printedModule, symbol: undefined };
    const module = isAnonymous(mapping.path) ? jitMapPath(mapping) : mapping.path;
    const binary = this.naming.binaries.of(mapping);
    const symbol = binary?.files
      .map(({ symbols }) => symbolAt(symbols, address + binary.bias))
      .find(Boolean);
    return { kind: kindOfPath(module), module, symbol };
  }
}
