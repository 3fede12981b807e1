import { DamagedData } from '../compression/codec';
import { Cursor, OutOfData, unlessCut } from '../tracepoint/cursor';
import type { Unpacker } from './compression';
import { checkedCpuCount, Option, type Contents } from './contents';
import { recoverCpus } from './recovery';

/*
 * The file is a row of sections. Those of options form a chain, and point to all the others.
 * The last, at the very end, lists where each CPU's data lies.
 */

const OPTIONS_SECTION = 0;
const FLAG_COMPRESSED = 1;
/** Each instance adds a few. */
const MAX_SECTIONS = 2048;

/** Events can be read without these. */
const NAME_SECTIONS = new Map<number, string>([
  [Option.Kallsyms, 'kernel symbols'],
  [Option.Printk, 'trace_printk formats'],
  [Option.Cmdlines, 'task names'],
]);

interface Section {
  id: number;
  isCompressed: boolean;
  size: number;
  /** At the first byte of its data. */
  cursor: Cursor;
}

export class Version7 {
  private readonly visited = new Set<number>();

  constructor(
    private readonly file: Cursor,
    private readonly contents: Contents,
    private readonly unpacker: Unpacker,
  ) {}

  async read(): Promise<void> {
    const { file, contents } = this;
    let next = file.u64();
    try {
      while (next !== 0) next = await this.readOptions(await this.open(next, OPTIONS_SECTION));
    } catch (error) {
      if (!(error instanceof OutOfData)) throw error;
      contents.isCut = true;
    }
    if (contents.buffers.length === 0 && !contents.text) await this.recover(file.offset);
  }

  /** Returns the offset of the next section of options, or 0. */
  private async readOptions(section: Cursor): Promise<number> {
    for (;;) {
      const id = section.u16();
      const option = section.section(section.u32());
      if (id === Option.Done) return option.u64();
      if (id === Option.Buffer) this.readBuffer(option);
      else if (id >= Option.HeaderInfo && id <= Option.BufferText) {
        await this.readSection(id, option.u64());
      } else this.contents.readOption(id, option);
    }
  }

  private async readSection(id: number, offset: number): Promise<void> {
    const { contents } = this;
    const { tracing } = contents;
    if (id === Option.BufferText) return this.readText(this.sectionAt(offset));
    const section = await this.open(offset, id).catch((error: unknown) => {
      if (!(error instanceof DamagedData && NAME_SECTIONS.has(id))) throw error;
      this.unpacker.damagedTables.push(NAME_SECTIONS.get(id)!);
    });
    if (!section) return;
    if (id === Option.HeaderInfo) tracing.readHeaderInfo(section);
    else if (id === Option.FtraceEvents) tracing.readFormats(section);
    else if (id === Option.EventFormats) tracing.readSystems(section);
    else if (id === Option.Kallsyms) tracing.readKallsyms(section);
    else if (id === Option.Printk) tracing.readStrings(section);
    else contents.readTaskNames(section);
  }

  private async readText({ cursor, isCompressed, size }: Section): Promise<void> {
    this.contents.text = isCompressed
      ? await this.unpacker.blocks(cursor, cursor.u32())
      : cursor.window(Math.min(size, cursor.left));
  }

  private readBuffer(option: Cursor): void {
    const offset = option.u64();
    const name = option.string();
    this.contents.addClock(option.string());
    const pageBytes = option.u32();
    const cpus = option.list(checkedCpuCount(option.u32()), () => ({
      cpu: option.u32(),
      offset: option.u64(),
      size: option.u64(),
    }));
    const isCompressed = cpus.length > 0 && this.sectionAt(offset).isCompressed;
    this.contents.addBuffer({ name, pageBytes, isCompressed, cpus });
  }

  /** Without the last options, goes from section to section up to the first buffer's data. */
  private async recover(first: number): Promise<void> {
    const { contents } = this;
    for (let offset = first, count = 0; count < MAX_SECTIONS; count++) {
      const section = unlessCut(() => this.sectionAt(offset));
      if (!section) break;
      const { id, size, cursor, isCompressed } = section;
      if (id === Option.Buffer) {
        const cpus = recoverCpus(cursor, size, isCompressed, contents);
        contents.addBuffer({ name: '', pageBytes: contents.pageBytes, isCompressed, cpus });
        contents.isRecovered = contents.isCut = true;
        return;
      }
      if (!this.visited.has(offset)) {
        if (id === OPTIONS_SECTION) await this.readOptions(await this.open(offset, id));
        else if (id >= Option.HeaderInfo && id <= Option.Cmdlines)
          await this.readSection(id, offset);
      }
      offset = cursor.offset + size;
    }
    if (contents.isCut) throw new OutOfData();
  }

  private sectionAt(offset: number): Section {
    const cursor = new Cursor(this.file.source, this.file.little, offset);
    const id = cursor.u16();
    const isCompressed = (cursor.u16() & FLAG_COMPRESSED) !== 0;
    cursor.skip(4);
    return { id, isCompressed, size: cursor.u64(), cursor };
  }

  /** The data of a section that has not been read yet, so that no chain can loop. */
  private async open(offset: number, expectedId: number): Promise<Cursor> {
    const { id, isCompressed, size, cursor } = this.sectionAt(offset);
    const isNew = !this.visited.has(offset) && this.visited.size < MAX_SECTIONS;
    if (id !== expectedId || !isNew) throw new OutOfData();
    const data = cursor.section(size);
    this.visited.add(offset);
    return isCompressed ? new Cursor(await this.unpacker.block(data), data.little) : data;
  }
}
