import { readEhFrame } from './eh-frame';
import {
  Machine,
  SectionType,
  SegmentType,
  stringAt,
  type ElfFile,
  type Section,
} from './elf-file';
import { KERNEL_MARK, symbolListOf, type ListedSymbol, type SymbolFile } from './symbol-list';

const MAX_NAME_BYTES = 4096;
/** Symbols may share the bytes of their names, so a small file could otherwise fill memory. */
const MAX_CHARACTERS = 1 << 28;
const SymbolType = { None: 0, Object: 1, Function: 2, Indirect: 10 } as const;
/** By binding: local, global, weak. perf prefers them in this order, from the last. */
const BINDING_RANKS = [1, 2, 0];
/** The bytes of a PLT's header and of each entry. */
const PLT_LAYOUTS: Record<number, [number, number] | undefined> = {
  [Machine.X86_64]: [16, 16],
  [Machine.Arm64]: [32, 16],
};

function entriesOf(elf: ElfFile, table: Section | undefined) {
  const strings = table && elf.sections.at(table.link);
  if (!table || !strings) return [];
  const [view, names] = [elf.view(table.offset, table.size), elf.bytes(strings)];
  const isWide = elf.wordBytes === 8;
  const [entryBytes, infoAt, valueAt] = isWide ? [24, 4, 8] : [16, 12, 4];
  let characters = 0;
  return Array.from({ length: Math.floor(table.size / entryBytes) }, (_, index) => {
    const at = index * entryBytes;
    const name = stringAt(names, view.getUint32(at, elf.little), MAX_NAME_BYTES);
    if ((characters += name.length) > MAX_CHARACTERS)
      throw new RangeError('Its names are too long.');
    const info = view.getUint8(at + infoAt);
    return {
      name,
      type: info & 15,
      rank: BINDING_RANKS[info >> 4] ?? 0,
      section: elf.sections[view.getUint16(at + infoAt + 2, elf.little)] as Section | undefined,
      value: elf.word(view, at + valueAt),
      size: elf.word(view, at + valueAt + elf.wordBytes),
    };
  });
}

type Entry = ReturnType<typeof entriesOf>[number];

const underscores = (name: string) => name.search(/[^_]|$/);

/** Of the names of one address, perf takes one with a size, then by binding, few underscores and length. */
const worstFirst = (a: Entry, b: Entry) =>
  a.value - b.value ||
  Number(a.size > 0) - Number(b.size > 0) ||
  a.rank - b.rank ||
  underscores(b.name) - underscores(a.name) ||
  a.name.length - b.name.length;

function listed(elf: ElfFile, entries: Entry[], isKernel: boolean): ListedSymbol[] {
  const names = ({ name, type, section, size }: Entry) =>
    type === SymbolType.Function ||
    type === SymbolType.Indirect ||
    (type === SymbolType.Object && isKernel && size > 0) ||
    (type === SymbolType.None && section?.isCode === true && !/^[$.]/.test(name));
  const sorted = entries
    .filter((entry) => entry.name && entry.section?.size && names(entry))
    .sort(worstFirst);
  let sizedEnd = -Infinity;
  return sorted.flatMap(({ name, value, size, section }) => {
    // ARM marks Thumb code in the lowest bit.
    const start = elf.machine === Machine.Arm ? value - (value % 2) : value;
    // A label with no size names the code after it, unless it lies inside a function.
    if (size <= 0 && start < sizedEnd) return [];
    if (size > 0) sizedEnd = start + size;
    return {
      start,
      end: size > 0 ? start + size : section!.address + section!.size,
      name: name.replace(/@.*/, ''),
    };
  });
}

/** The stubs through which a binary calls its libraries, as perf names them. */
function pltSymbols(elf: ElfFile, dynamic: Entry[]): ListedSymbol[] {
  const [relocations, second] = [elf.section('.rela.plt'), elf.section('.plt.sec')];
  const [plt, layout] = [second ?? elf.section('.plt'), PLT_LAYOUTS[elf.machine]];
  if (!relocations || !plt || !layout || elf.wordBytes !== 8) return [];
  const view = elf.view(relocations.offset, relocations.size);
  // Stubs are in the order of the slots that they jump through.
  const slots = Array.from({ length: Math.floor(relocations.size / 24) }, (_, index) => ({
    address: elf.word(view, 24 * index),
    name: dynamic[view.getUint32(24 * index + (elf.little ? 12 : 8), elf.little)]?.name,
  })).sort((a, b) => a.address - b.address);
  const first = plt.address + (second ? 0 : layout[0]);
  if (first + slots.length * layout[1] !== plt.address + plt.size) return [];
  return slots.flatMap(({ name }, index) => {
    const start = first + index * layout[1];
    return name ? { start, end: start + layout[1], name: `${name}@plt` } : [];
  });
}

export function readElfSymbols(elf: ElfFile, { unwinds }: { unwinds: boolean }): SymbolFile {
  const [own, dynamic] = [SectionType.Symbols, SectionType.DynamicSymbols].map((type) =>
    entriesOf(
      elf,
      elf.sections.find((section) => section.type === type),
    ),
  );
  const entries = own.length > 0 ? own : dynamic;
  const marks = Object.fromEntries(
    entries.filter(({ name }) => KERNEL_MARK.test(name)).map(({ name, value }) => [name, value]),
  );
  return {
    buildId: elf.buildId,
    symbols: symbolListOf([
      ...listed(elf, entries, '_stext' in marks),
      ...pltSymbols(elf, dynamic),
    ]),
    segments: elf.segments
      .filter(({ type, isCode }) => type === SegmentType.Load && isCode)
      .map(({ offset, address, size, fileBytes }) => ({
        offset: fileBytes === size ? offset : undefined,
        address,
        size,
      })),
    marks,
    modules: [],
    unwind: unwinds ? readEhFrame(elf) : undefined,
  };
}
