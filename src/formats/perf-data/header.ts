import { InputError } from '../../base/input-error';
import { cachedSource, type InputFile } from '../../trace/byte-source';
import { Cursor, unlessCut } from '../tracepoint/cursor';
import { readPreamble, TracingData } from '../tracepoint/tracing-data';
import { Attr, MIN_ATTR_BYTES, RECORD_HEADER_BYTES } from './attr';
import { AttrTable, idFrom } from './attr-table';
import { readBuildId } from './mappings';
import { magicOf } from './probe';

/*
 * File mode:  header | ids | attrs | records | feature table | features
 * Pipe mode:  16-byte header | records, the first of which carry the attrs and features
 */

const PIPE_HEADER_BYTES = 16;
const SECTION_BYTES = 16;
const FEATURE_WORDS = 8;
export const Feature = {
  TracingData: 1,
  BuildId: 2,
  Hostname: 3,
  OsRelease: 4,
  Arch: 6,
  NrCpus: 7,
  Cmdline: 11,
  EventDesc: 12,
  DirFormat: 24,
} as const;

/** All that a perf.data says about its records. */
export class Header {
  readonly attrs: AttrTable;
  tracing: TracingData;
  dataStart = PIPE_HEADER_BYTES;
  /** Where the header says that the records end. */
  dataEnd = 0;
  /** The recorder never came back to complete the header. */
  isUnfinished = false;
  /** `perf record --threads` writes the samples to files beside this one. */
  isFolder = false;
  unreadFeatures = 0;
  host: string | undefined;
  kernel: string | undefined;
  /** As `uname -m` prints it. */
  arch: string | undefined;
  cpuCount: number | undefined;
  onlineCpuCount: number | undefined;
  command: string[] = [];
  /** By path. */
  readonly buildIds = new Map<string, string>();

  constructor(readonly little: boolean) {
    this.attrs = new AttrTable(little);
    this.tracing = new TracingData(little);
  }

  readFeature(feature: number, cursor: Cursor): void {
    const string = () => cursor.text(cursor.u32());
    if (feature === Feature.TracingData) this.readTracingData(cursor);
    else if (feature === Feature.BuildId) this.readBuildIds(cursor);
    else if (feature === Feature.Hostname) this.host = string();
    else if (feature === Feature.OsRelease) this.kernel = string();
    else if (feature === Feature.Arch) this.arch = string();
    else if (feature === Feature.NrCpus)
      [this.cpuCount, this.onlineCpuCount] = [cursor.u32(), cursor.u32()];
    else if (feature === Feature.Cmdline) this.command = cursor.list(cursor.u32(), string);
    else if (feature === Feature.EventDesc) this.readEventNames(cursor);
    else if (feature === Feature.DirFormat) this.isFolder = true;
  }

  addBuildId(misc: number, body: Cursor): void {
    const entry = readBuildId(misc, body);
    if (entry) this.buildIds.set(...entry);
  }

  private readBuildIds(cursor: Cursor): void {
    while (cursor.left > 0) {
      cursor.skip(4);
      this.addBuildId(cursor.u16(), cursor.section(cursor.u16() - RECORD_HEADER_BYTES));
    }
  }

  private readTracingData(cursor: Cursor): void {
    readPreamble(cursor);
    this.tracing = new TracingData(this.little);
    this.tracing.readAll(cursor);
  }

  private readEventNames(cursor: Cursor): void {
    const count = cursor.u32();
    const attrBytes = cursor.u32();
    for (let index = 0; index < count; index++) {
      cursor.skip(attrBytes);
      const idCount = cursor.u32();
      const name = cursor.text(cursor.u32());
      const ids = cursor.section(8 * idCount);
      const attr = idCount > 0 ? this.attrs.withId(idFrom(ids)) : this.attrs.list[index];
      if (attr) attr.name = name;
    }
  }
}

/** A cursor over the section that the next offset and size point to. */
function pointedSection(cursor: Cursor, file: Cursor): Cursor {
  return new Cursor(file.source, file.little, cursor.u64()).section(cursor.u64());
}

/** The bitmap is an array of the recorder's `long`. The host name, always there, shows its width. */
function featuresOf(words: number[], little: boolean): number[] {
  const swapHalves = !little && !(words[0] & (1 << Feature.Hostname));
  const bits = Array.from({ length: 32 * FEATURE_WORDS }, (_, bit) => bit);
  return bits.filter((bit) => words[(bit >> 5) ^ Number(swapHalves)] & (1 << (bit & 31)));
}

function readFileHeader(header: Header, file: Cursor, headerBytes: number): Header {
  const entryBytes = file.u64();
  const attrs = pointedSection(file, file);
  do {
    const attr = new Attr(attrs.bytes(Math.max(entryBytes - SECTION_BYTES, 0)), header.little);
    header.attrs.add(attr, pointedSection(attrs, file));
  } while (attrs.left >= MIN_ATTR_BYTES);
  header.dataStart = file.u64();
  const dataBytes = file.u64();
  header.isUnfinished = dataBytes === 0;
  header.dataEnd = header.isUnfinished ? file.source.size : header.dataStart + dataBytes;
  file.skip(SECTION_BYTES);
  if (header.isUnfinished || headerBytes <= file.offset) return header;

  const words = file.list(FEATURE_WORDS, () => file.u32());
  featuresOf(words, header.little).forEach((feature, index) => {
    const entry = new Cursor(file.source, file.little, header.dataEnd + index * SECTION_BYTES);
    const isRead = unlessCut(() => {
      header.readFeature(feature, pointedSection(entry, file));
      return true;
    });
    if (!isRead) header.unreadFeatures++;
  });
  return header;
}

export function readHeader({ name, source }: InputFile): Header {
  const magic = magicOf(source.read(0, 8));
  if (!magic?.includes('2')) {
    throw new InputError(
      `${name} has the first perf.data format (PERFFILE), which perf wrote until Linux 3.3. Open the text that "perf script" prints for it instead.`,
    );
  }
  const header = new Header(magic === 'PERFILE2');
  const file = new Cursor(cachedSource(source), header.little, magic.length);
  const complete = unlessCut(() => {
    const headerBytes = file.u64();
    if (headerBytes !== PIPE_HEADER_BYTES) return readFileHeader(header, file, headerBytes);
    header.dataEnd = source.size;
    return header;
  });
  if (complete) return complete;
  throw new InputError(
    `${name} is a perf.data whose header is cut short or damaged, so no event can be read. Copy or record it again.`,
  );
}
