import { sourceOfBytes, type ByteSource } from '../../trace/byte-source';
import type { Cursor } from './cursor';
import { EventFormats, parseFields, type FieldFormat } from './event-format';
import { KernelStrings } from './kernel-strings';

/*
 * The kernel's description of its events. It opens a version 6 trace.dat, and perf.data embeds it:
 *
 *   magic, version, byte order, size of long, page size
 *   header_page, header_event | ftrace's formats | other formats | kallsyms | printk formats
 *
 * Version 7 keeps the same parts in sections of their own.
 */

const MAGIC_BYTES = 10;
const NOTHING = sourceOfBytes(new Uint8Array(0));

export class TracingData {
  readonly formats = new EventFormats();
  /** The layout of a ring-buffer page. */
  pageFields: FieldFormat[] = [];
  /** The kernel's, which may be wider than the recorder's. */
  longBytes = 8;
  kallsyms: ByteSource = NOTHING;
  strings = new KernelStrings(NOTHING);

  constructor(readonly little: boolean) {}

  readHeaderInfo(cursor: Cursor): void {
    cursor.string();
    this.pageFields = parseFields(cursor.text(cursor.u64()));
    this.longBytes = this.pageFields.find(({ name }) => name === 'commit')?.size === 4 ? 4 : 8;
    cursor.string();
    cursor.skip(cursor.u64());
  }

  readFormats(cursor: Cursor): void {
    for (let left = cursor.u32(); left > 0; left--) this.formats.add(cursor.text(cursor.u64()));
  }

  readSystems(cursor: Cursor): void {
    for (let left = cursor.u32(); left > 0; left--) {
      cursor.string();
      this.readFormats(cursor);
    }
  }

  readKallsyms(cursor: Cursor): void {
    this.kallsyms = cursor.window(cursor.u32());
  }

  readStrings(cursor: Cursor): void {
    this.strings = new KernelStrings(cursor.window(cursor.u32()));
  }

  readAll(cursor: Cursor): void {
    this.readHeaderInfo(cursor);
    this.readFormats(cursor);
    this.readSystems(cursor);
    this.readKallsyms(cursor);
    this.readStrings(cursor);
  }
}

/** Also sets the cursor's byte order. */
export function readPreamble(cursor: Cursor): { version: string; pageBytes: number } {
  cursor.skip(MAGIC_BYTES);
  const version = cursor.string();
  cursor.little = cursor.u8() === 0;
  cursor.skip(1);
  return { version, pageBytes: cursor.u32() };
}
