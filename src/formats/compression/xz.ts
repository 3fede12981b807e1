/**
 * Gives the library one block at a time: it stops at the first damage, and knows no SHA-256.
 *
 *   stream: header | blocks | index | footer        block: header | LZMA2 chunks | padding | check
 */
import xz from 'xz-decompress';
import { InputError, isInputError, messageOf } from '../../base/input-error';
import { cachedSource, sourceWindow, type ByteSource } from '../../trace/byte-source';
import { hasMagic, viewOf } from '../magic';
import { findMagic, Output, streamOf, type Decompress, type Write } from './codec';

const MAGIC = '\xfd7zXZ\0';
/** Of a stream's header, and of its footer. */
const HEADER_BYTES = 12;
/** A footer is looked for behind this much padding. */
const MAX_TAIL_BYTES = 1 << 21;
const SHA256 = 10;
const UNCHECKED_HEADER = Uint8Array.from(`${MAGIC}\0\0\xff\x12\xd9\x41`, (c) => c.charCodeAt(0));
/** XZ Embedded's statuses, which the library gives only in its message. */
const OUT_OF_INPUT = 8;
const DAMAGED = 7;
const NOT_XZ = 5;

const padded = (bytes: number) => Math.ceil(bytes / 4) * 4;
const checkBytesOf = (check: number) => (check === 0 ? 0 : 4 << Math.floor((check - 1) / 3));

/** Returns the status that the library stops with. */
async function decode(pieces: Iterator<Uint8Array, void>, write: Write): Promise<number> {
  const reader = new xz.XzReadableStream(streamOf(pieces)).getReader();
  try {
    for (let next; !(next = await reader.read()).done;) write(next.value);
    return DAMAGED;
  } catch (error) {
    // The library unpacks one stream at a time, so one that is left open would block all others.
    await reader.cancel().catch(() => {});
    const status = Number(/error code (\d+)$/.exec(messageOf(error))?.[1]);
    if (isInputError(error) || Number.isNaN(status)) throw error;
    if ([OUT_OF_INPUT, DAMAGED, NOT_XZ].includes(status)) return status;
    throw new InputError('The xz data uses a rare filter or check. Unpack it first: xz -d FILE');
  }
}

/** An LZMA2 chunk's size with its header, and unpacked. A block's last is one zero byte. */
function chunkSizes([control, ...rest]: Uint8Array): [packed: number, full: number] {
  if (!control) return [1, 0];
  const size = (at: number) => (rest[at] << 8) + (rest[at + 1] | 0) + 1;
  if (control < 0x80) return [3 + size(0), size(0)];
  return [(control >= 0xc0 ? 6 : 5) + size(2), ((control & 0x1f) << 16) + size(0)];
}

/** Where the blocks start, by the index of the stream that ends the source. */
function indexedBlocks(stream: ByteSource): number[] {
  const footer = stream.read(Math.max(stream.size - HEADER_BYTES, 0), HEADER_BYTES);
  if (!hasMagic(footer, 'YZ', HEADER_BYTES - 2)) return [];
  const indexBytes = 4 * (viewOf(footer).getUint32(4, true) + 1);
  const indexStart = stream.size - HEADER_BYTES - indexBytes;
  if (indexStart < HEADER_BYTES) return [];
  const index = stream.read(indexStart, indexBytes);
  let at = 1;
  const varint = () => {
    let value = 0;
    for (let scale = 1, byte = 0x80; byte >= 0x80; scale *= 0x80) {
      value += ((byte = index[at++]) & 0x7f) * scale;
    }
    return value;
  };
  const starts = [HEADER_BYTES];
  for (let left = varint(); left > 0 && at < indexBytes; left--) {
    starts.push(starts.at(-1)! + padded(varint()));
    varint();
  }
  return starts.at(-1) === indexStart ? starts : [];
}

/** Returns where the block ends, which is past the source if it is cut; undefined if it is damaged. */
async function unpackBlock(source: ByteSource, header: Uint8Array, start: number, output: Output) {
  const check = header[7] & 0xf;
  const sha256 = check === SHA256 ? await (await import('hash-wasm')).createSHA256() : undefined;
  const chunkEnds = [output.size];
  let offset = start;
  const take = (length: number) => source.read((offset += length) - length, length);
  function* pieces() {
    yield sha256 ? UNCHECKED_HEADER : header;
    yield take(4 * (source.read(offset, 1)[0] + 1));
    for (let packed, full = 1; full > 0 && offset < source.size;) {
      [packed, full] = chunkSizes(source.read(offset, 5));
      chunkEnds.push(chunkEnds.at(-1)! + full);
      yield take(packed);
    }
    const rest = take(
      padded(offset - start) - (offset - start) + (sha256 ? 0 : checkBytesOf(check)),
    );
    if (rest.length > 0) yield rest;
  }
  const status = await decode(pieces(), (bytes) => {
    sha256?.update(bytes);
    output.write(bytes);
  });
  const stored = sha256 && status === OUT_OF_INPUT ? take(checkBytesOf(check)) : undefined;
  const differs = (byte: number, at: number) => at < stored!.length && byte !== stored![at];
  if (status === OUT_OF_INPUT && !sha256?.digest('binary').some(differs)) return offset;
  // The range coder checks each chunk as it ends. If all passed, only the block's check knows of the damage.
  const hasAllChunks = chunkEnds.at(-1) === output.size && chunkEnds.at(-2) === output.size;
  output.discardFrom(
    hasAllChunks ? chunkEnds[0] : chunkEnds.findLast((end) => end <= output.size)!,
  );
  return undefined;
}

/** Returns where the next stream starts, and whether this one had its end. */
async function unpackStream(source: ByteSource, output: Output): Promise<[number, boolean]> {
  const header = source.read(0, HEADER_BYTES);
  const nextStream = (from: number) => findMagic(source, MAGIC, from);
  let offset = HEADER_BYTES;
  let starts: number[] | undefined;
  while (offset < source.size && source.read(offset, 1)[0] !== 0) {
    const end = await unpackBlock(source, header, offset, output);
    if (end !== undefined) {
      offset = end;
      continue;
    }
    starts ??= indexedBlocks(sourceWindow(source, 0, nextStream(offset)));
    const next = starts.find((start) => start > offset);
    if (next === undefined) return [nextStream(offset), true];
    offset = next;
  }
  const end = nextStream(offset);
  const tail = source.read(
    Math.max(offset, end - MAX_TAIL_BYTES),
    Math.min(end - offset, MAX_TAIL_BYTES),
  );
  const last = tail.findLastIndex(Boolean);
  if (!hasMagic(tail, 'YZ', last - 1)) return [end, false];
  // A zero in place of a block's header looks like the start of the index.
  const indexStart = indexedBlocks(sourceWindow(source, 0, end - tail.length + last + 1)).at(-1);
  if (indexStart !== undefined && indexStart > offset) output.discardFrom(output.size);
  return [end, true];
}

export const decompress: Decompress = async (_, write, file, discard) => {
  const source = cachedSource(file);
  const output = new Output(write, discard);
  for (let offset = 0; offset < source.size;) {
    const rest = sourceWindow(source, offset, source.size - offset);
    const [size, isWhole] = await unpackStream(rest, output);
    offset += size;
    if (isWhole) continue;
    if (offset >= source.size) return false;
    output.discardFrom(output.size);
  }
  return true;
};
