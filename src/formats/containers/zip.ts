/**
 * Walks the entries' own headers, since a zip that was cut short has no directory. fflate's Unzip
 * ends a streamed entry at any four bytes that look like a signature, which large entries hold by chance.
 */
import { createCRC32, type IHasher } from 'hash-wasm';
import { InputError } from '../../base/input-error';
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import { DamagedData, Output, type Decompress } from '../compression/codec';
import { inflate } from '../compression/deflate';
import { hasMagic, viewOf } from '../magic';
import type { Extract, Extraction } from './container';

const ENTRY = 'PK\x03\x04';
const DIRECTORY = 'PK\x01\x02';
const DESCRIPTOR = 'PK\x07\x08';
const HEADER_BYTES = 30;
const ENCRYPTED = 1;
const SIZE_FOLLOWS = 8;
const ZIP64_FIELD = 1;
const SCAN_BYTES = 1 << 16;

interface Entry {
  path: string;
  method: number;
  start: number;
  size: number;
  sum: number;
  /** Where the next header starts. */
  next: number;
}

const copy: Decompress = (pieces, write) => {
  for (const piece of pieces) write(piece);
  return true;
};

const METHODS: Record<number, Decompress | undefined> = { 0: copy, 8: inflate };

const unzipFirst = (cause: string) => new InputError(`${cause}. Unpack it first: unzip FILE`);

function zip64Size(extra: DataView): number {
  for (let at = 0; at + 20 <= extra.byteLength; at += 4 + extra.getUint16(at + 2, true)) {
    if (extra.getUint16(at, true) === ZIP64_FIELD) return Number(extra.getBigUint64(at + 12, true));
  }
  return Infinity;
}

/** The true descriptor is the one that states its own distance from the start of the data. */
function findDescriptor(source: ByteSource, start: number): Pick<Entry, 'size' | 'sum' | 'next'> {
  for (let offset = start; offset < source.size; offset += SCAN_BYTES) {
    const bytes = source.read(offset, SCAN_BYTES + 32);
    const view = viewOf(bytes);
    for (let at = 0; at < SCAN_BYTES && at + 16 <= bytes.length; at++) {
      if (bytes[at] !== 0x50 || !hasMagic(bytes, DESCRIPTOR, at)) continue;
      const size = offset + at - start;
      if (view.getUint32(at + 8, true) !== size >>> 0) continue;
      const isShort = [ENTRY, DIRECTORY].some((magic) => hasMagic(bytes, magic, at + 16));
      return { size, sum: view.getUint32(at + 4, true), next: start + size + (isShort ? 16 : 24) };
    }
  }
  return { size: Infinity, sum: 0, next: Infinity };
}

function entryAt(source: ByteSource, offset: number, header: DataView): Entry {
  const flags = header.getUint16(6, true);
  if (flags & ENCRYPTED) throw unzipFirst('The zip archive is encrypted');
  const pathBytes = header.getUint16(26, true);
  const extraBytes = header.getUint16(28, true);
  const tail = source.read(offset + HEADER_BYTES, pathBytes + extraBytes);
  const path = new TextDecoder().decode(tail.subarray(0, pathBytes)).replaceAll('\\', '/');
  const start = offset + HEADER_BYTES + pathBytes + extraBytes;
  const known = { path, start, method: header.getUint16(8, true) };
  if (flags & SIZE_FOLLOWS) return { ...known, ...findDescriptor(source, start) };
  const short = header.getUint32(18, true);
  const size = short === 0xffffffff ? zip64Size(viewOf(tail.subarray(pathBytes))) : short;
  return { ...known, size, sum: header.getUint32(14, true), next: start + size };
}

/** An entry has one checksum, so damage costs all of it. */
async function extractEntry(entry: Entry, available: number, out: Extraction, crc: IHasher) {
  const decompress = METHODS[entry.method];
  if (!decompress) throw unzipFirst(`The zip archive uses compression method ${entry.method}`);
  const output = new Output(out.write, out.discard);
  crc.init();
  try {
    await out.unpack(decompress, entry.start, Math.min(entry.size, available), (bytes) => {
      crc.update(bytes);
      output.write(bytes);
    });
    if (entry.size > available || parseInt(crc.digest(), 16) === entry.sum) return;
  } catch (error) {
    if (!(error instanceof DamagedData)) throw error;
  }
  output.discardFrom(0);
}

export const extract: Extract = async (file, out) => {
  const source = cachedSource(file);
  const crc = await createCRC32();
  for (let offset = 0; offset < source.size;) {
    const header = source.read(offset, HEADER_BYTES);
    if (hasMagic(header, DIRECTORY)) return true;
    if (header.length < HEADER_BYTES) break;
    if (!hasMagic(header, ENTRY)) throw unzipFirst('The zip archive is damaged or unusual');
    const entry = entryAt(source, offset, viewOf(header));
    if (entry.start > source.size) break;
    out.begin(entry.path);
    await extractEntry(entry, source.size - entry.start, out, crc);
    offset = entry.next;
  }
  return false;
};
