import type { ByteSource } from '../trace/byte-source';
import { addressOfHalves } from '../trace/stacks';

/** A table that is larger than this is taken for damaged. */
export const MAX_TABLE_BYTES = 1 << 28;
const MAX_NOTE_BYTES = 1 << 16;
const GNU_BUILD_ID = 3;

export const SectionType = { Symbols: 2, Note: 7, NoBits: 8, DynamicSymbols: 11 } as const;
export const SegmentType = { Load: 1, Note: 4 } as const;
export const Machine = { Arm: 40, X86_64: 62, Arm64: 183 } as const;

export const isElf = (head: Uint8Array) =>
  String.fromCharCode(...head.subarray(0, 4)) === '\x7fELF';

export const hexOf = (bytes: Uint8Array) =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join('');

const utf8 = new TextDecoder();

export function stringAt(table: Uint8Array, at: number, most: number): string {
  const text = table.subarray(at, at + most);
  const end = text.indexOf(0);
  return utf8.decode(end < 0 ? text : text.subarray(0, end));
}

/** The build id among ELF notes, which is also what /sys/kernel/notes holds. */
export function buildIdInNotes(view: DataView, little: boolean): string | undefined {
  const padded = (size: number) => 4 * Math.ceil(size / 4);
  for (let at = 0; at + 16 <= view.byteLength;) {
    const [nameSize, size, type] = [0, 4, 8].map((field) => view.getUint32(at + field, little));
    const start = at + 12 + padded(nameSize);
    const isGnu = nameSize === 4 && view.getUint32(at + 12) === 0x474e5500;
    if (isGnu && type === GNU_BUILD_ID && start + size <= view.byteLength)
      return hexOf(new Uint8Array(view.buffer, view.byteOffset + start, size));
    at = start + padded(size);
  }
  return undefined;
}

export type Section = ElfFile['sections'][number];

/** The headers of an ELF file of either class and byte order. Damage shows as a RangeError. */
export class ElfFile {
  readonly little: boolean;
  /** 4 or 8. */
  readonly wordBytes: number;
  readonly machine: number;
  readonly segments;
  readonly sections;

  constructor(private readonly source: ByteSource) {
    const head = this.view(0, 52);
    this.wordBytes = head.getUint8(4) === 1 ? 4 : 8;
    this.little = head.getUint8(5) === 1;
    const { wordBytes: size, little } = this;
    const header = this.view(0, 40 + 3 * size);
    const half = (index: number) => header.getUint16(30 + 3 * size + 2 * index, little);
    const table = (offsetAt: number, entryBytes: number, count: number) => {
      const all = this.view(this.word(header, offsetAt), entryBytes * count);
      return Array.from(
        { length: count },
        (_, at) => new DataView(all.buffer, all.byteOffset + at * entryBytes, entryBytes),
      );
    };
    this.machine = header.getUint16(18, little);
    this.segments = table(24 + size, half(0), half(1)).map((entry) => ({
      type: entry.getUint32(0, little),
      isCode: (entry.getUint32(size === 8 ? 4 : 24, little) & 1) !== 0,
      offset: this.word(entry, size),
      address: this.word(entry, 2 * size),
      fileBytes: this.word(entry, 4 * size),
      size: this.word(entry, 5 * size),
    }));
    const sections = table(24 + 2 * size, half(2), half(3)).map((entry) => ({
      nameAt: entry.getUint32(0, little),
      type: entry.getUint32(4, little),
      isCode: (this.word(entry, 8) & 4) !== 0,
      address: this.word(entry, 8 + size),
      offset: this.word(entry, 8 + 2 * size),
      size: this.word(entry, 8 + 3 * size),
      link: entry.getUint32(8 + 4 * size, little),
    }));
    const names = sections.length > half(4) ? this.bytes(sections[half(4)]) : new Uint8Array(0);
    this.sections = sections.map((section) => ({
      ...section,
      name: stringAt(names, section.nameAt, 32),
    }));
  }

  get buildId(): string | undefined {
    const ofSegments = this.segments.filter(({ type }) => type === SegmentType.Note);
    const ofSections = this.sections.filter(({ type }) => type === SectionType.Note);
    for (const { offset, size } of (ofSections.length > 0 ? ofSections : ofSegments).slice(0, 64)) {
      const id = buildIdInNotes(this.view(offset, Math.min(size, MAX_NOTE_BYTES)), this.little);
      if (id) return id;
    }
    return undefined;
  }

  /** Undefined also where it has no bytes in the file, as most sections of a debug file. */
  section(name: string): Section | undefined {
    return this.sections.find((each) => each.name === name && each.type !== SectionType.NoBits);
  }

  word(view: DataView, at: number): number {
    const { little } = this;
    if (this.wordBytes === 4) return view.getUint32(at, little);
    return addressOfHalves(
      view.getInt32(at + (little ? 4 : 0), little),
      view.getInt32(at + (little ? 0 : 4), little),
    );
  }

  bytes({ offset, size }: { offset: number; size: number }): Uint8Array {
    if (!(offset >= 0 && size >= 0 && size <= MAX_TABLE_BYTES && offset + size <= this.source.size))
      throw new RangeError('A table lies outside the file.');
    return this.source.read(offset, size);
  }

  view(offset: number, size: number): DataView {
    const { buffer, byteOffset, length } = this.bytes({ offset, size });
    return new DataView(buffer, byteOffset, length);
  }
}
