import { FrameTable } from '../trace/frame-table';
import { listAt, ListTable, type Lists } from '../trace/list-table';
import { copyOf, CUT_SPACE, KERNEL_SPACE, recordedStackOf } from '../trace/stacks';
import type { Address, Frame, FrameColumns, Space } from '../trace/stacks';
import type { Notice, Row, Trace } from '../trace/trace';
import { AddressSpaces } from './address-spaces';
import { Binaries } from './binaries';
import type { Demangler } from './demangle';
import { FrameNamer, type Naming } from './frame-namer';
import { FunctionTable } from './function-table';
import { symbolText, type GivenFile } from './given-files';
import { readKallsyms } from './kallsyms';
import { kernelBuildId, kernelMisfit } from './kernel-fit';
import { KernelNames } from './kernel-names';
import { mayBeKernel } from './match-given';
import { lastAtMost, withOffset, type SymbolFile } from './symbol-list';
import { unwind } from './unwind';
import { isSameBuild } from './wanted';

export const SAVE_KALLSYMS = 'sudo cat /proc/kallsyms > kallsyms';

export interface SymbolSources {
  given: readonly GivenFile[];
  /** What was found on this computer: by `wantedKey`, and for the kernel. */
  found: ReadonlyMap<string, SymbolFile[]>;
  foundKernels: readonly SymbolFile[];
  demangle: Demangler;
}

const NO_SOURCES: SymbolSources = {
  given: [],
  found: new Map(),
  foundKernels: [],
  demangle: (name) => name,
};

/** The frames that the file holds, or those that unwinding adds. */
interface Part {
  frames: FrameColumns;
  lists: Lists;
  namer: FrameNamer;
}

/** The names of a trace's addresses. When a file is added, a new one is made. */
export class Names {
  readonly functions = new FunctionTable();
  readonly spaces: AddressSpaces;
  readonly binaries: Binaries;
  private readonly recorded: Part;
  private readonly unwound: Part & { lists: ListTable };
  private readonly unwoundFrames = new FrameTable();
  /** One more than each copy's index in `unwound.lists`. */
  private readonly listOfCopy: Uint32Array;
  private kernelChoice: { kernel?: KernelNames; file?: GivenFile; notices: Notice[] } | undefined;

  constructor(
    private readonly trace: Trace,
    readonly sources = NO_SOURCES,
  ) {
    const { stacks, strings } = trace;
    this.spaces = new AddressSpaces(stacks);
    this.binaries = new Binaries(trace, sources.given, sources.found);
    const { spaces, binaries, functions } = this;
    const naming: Naming = {
      strings,
      spaces,
      binaries,
      functions,
      demangle: sources.demangle,
      kernel: () => this.chooseKernel().kernel,
    };
    this.recorded = { ...stacks, namer: new FrameNamer(stacks.frames, naming) };
    const frames = this.unwoundFrames.columns;
    this.unwound = { frames, lists: new ListTable(), namer: new FrameNamer(frames, naming) };
    this.listOfCopy = new Uint32Array(stacks.copies.space.length);
  }

  /** The given files that fit the recording. Only those of mappings that were asked about are known. */
  get usedFiles(): GivenFile[] {
    return this.sources.given.filter(
      (file) => this.binaries.used.has(file) || file === this.chooseKernel().file,
    );
  }

  get notices(): Notice[] {
    const { given } = this.sources;
    const damaged = given
      .filter(({ isDamaged }) => isDamaged)
      .map(({ name }) => ({
        kind: 'symbols-refused',
        message: `${name} was not used: it is a damaged ELF file, or has a table of over 256 MiB.`,
      }));
    return [
      ...(given.length > 0 ? this.chooseKernel().notices : []),
      ...this.binaries.notices,
      ...damaged,
    ];
  }

  /** Of a function or a variable, as `vfs_read+0x2c`. */
  kernelSymbol(address: Address): string | undefined {
    const symbol = this.chooseKernel().kernel?.symbolAt(address);
    return symbol && withOffset(symbol);
  }

  /** Writes the functions of a row's stack to `into`, innermost first. Returns where they end. */
  writeFunctions(row: Row, into: Int32Array, at: number): number {
    const ns = this.trace.events.time[row];
    at = writeList(this.recorded, recordedStackOf(this.trace.stacks, row), ns, into, at);
    return writeList(this.unwound, this.unwoundList(row), ns, into, at);
  }

  /** The named functions in the kernel's part of a row's stack, innermost first. Nothing is unwound for it. */
  kernelFunctionsOf(row: Row): string[] {
    const { frames, lists, namer } = this.recorded;
    return Array.from(listAt(lists, recordedStackOf(this.trace.stacks, row)))
      .filter((frame) => frames.space[frame] === KERNEL_SPACE)
      .map((frame) => this.functions.all[namer.functionOf(frame, this.trace.events.time[row])])
      .flatMap(({ name, isUnnamed }) => (isUnnamed ? [] : name.replace(/\..*/, '')));
  }

  /** For showing one stack, innermost frame first. Empty if none was recorded. */
  framesOf(row: Row): (Frame & { isKernel: boolean })[] {
    const ns = this.trace.events.time[row];
    const framesIn = ({ frames, lists, namer }: Part, list: number) =>
      Array.from(listAt(lists, list), (frame) => {
        const { module, symbol } = namer.resolveAt(frame, ns);
        const address = (BigInt(frames.high[frame] >>> 0) << 32n) | BigInt(frames.low[frame] >>> 0);
        const isKernel = frames.space[frame] === KERNEL_SPACE;
        return {
          address: address || undefined,
          symbol: symbol && withOffset(symbol),
          module: module || undefined,
          isKernel,
        };
      });
    return [
      ...framesIn(this.recorded, recordedStackOf(this.trace.stacks, row)),
      ...framesIn(this.unwound, this.unwoundList(row)),
    ];
  }

  private unwoundList(row: Row): number {
    const { stacks, events } = this.trace;
    const copy = copyOf(stacks, row);
    if (copy < 0) return 0;
    if (this.listOfCopy[copy] === 0) {
      const { layout, offset, space } = stacks.copies;
      const { frames, isCut } = unwind(layout[copy], offset[copy], (address) =>
        this.rulesAt(space[copy], address, events.time[row]),
      );
      const { lists } = this.unwound;
      for (const { address, isReturn } of frames)
        lists.push(
          this.unwoundFrames.intern(
            space[copy],
            Math.floor(address / 2 ** 32),
            address | 0,
            Number(isReturn),
          ),
        );
      if (isCut) lists.push(this.unwoundFrames.intern(CUT_SPACE, 0, 0, 0));
      this.listOfCopy[copy] = lists.intern() + 1;
    }
    return this.listOfCopy[copy] - 1;
  }

  private rulesAt(space: Space, address: Address, ns: number) {
    const { mapping } = this.spaces.place(space, address, ns);
    const binary = mapping && this.binaries.of(mapping);
    const table = binary?.files.find(({ unwind: each }) => each)?.unwind;
    if (!binary || !table) return undefined;
    const linked = address + binary.bias;
    const index = table.ruleIndexes[lastAtMost(table.starts, linked)] ?? -1;
    return index < 0 ? undefined : { rules: table.rules[index], linked };
  }

  /** The newest given file that fits, else the recording's own kallsyms, else one that was found. */
  private chooseKernel() {
    if (this.kernelChoice) return this.kernelChoice;
    const { trace, sources } = this;
    const notices: Notice[] = [];
    for (const file of sources.given
      .filter((each) => mayBeKernel(each, kernelBuildId(trace)))
      .reverse()) {
      const contents = file.read({ unwinds: false });
      const kernel = contents && new KernelNames(contents, trace);
      const misfit = kernel && kernelMisfit(trace, kernel);
      if (misfit)
        notices.push({
          kind: 'symbols-refused',
          message: `${file.name} was not used. It ${misfit}.`,
          command: SAVE_KALLSYMS,
        });
      if (!kernel || misfit) continue;
      const message = `${file.name} is from another boot than the recording. Its addresses were moved to match, which is right only for the same kernel build.`;
      const isUnsure = kernel.shift !== 0 && !isSameBuild(file.buildId, kernelBuildId(trace));
      return (this.kernelChoice = {
        kernel,
        file,
        notices: isUnsure ? [{ kind: 'kallsyms-moved', message, command: SAVE_KALLSYMS }] : [],
      });
    }
    const { kallsyms } = trace.stacks;
    const own = kallsyms?.size
      ? new KernelNames(readKallsyms(symbolText(kallsyms)), trace)
      : undefined;
    const found = sources.foundKernels.map((file) => new KernelNames(file, trace));
    const kernel = own?.file.symbols.starts.length
      ? own
      : found.find((each) => !kernelMisfit(trace, each));
    return (this.kernelChoice = { kernel, notices });
  }
}

function writeList(
  { lists: { start, items }, namer }: Part,
  list: number,
  ns: number,
  into: Int32Array,
  at: number,
): number {
  for (let item = start[list]; item < start[list + 1]; item++)
    into[at++] = namer.functionOf(items[item], ns);
  return at;
}
