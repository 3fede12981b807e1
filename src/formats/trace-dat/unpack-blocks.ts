import { joined } from '../../base/bytes';
import { InputError } from '../../base/input-error';
import { once } from '../../base/once';
import { DamagedData, type Write } from '../compression/codec';

/** Returns false if the block is not complete. */
type Codec = (pieces: Iterable<Uint8Array>, write: Write) => boolean | Promise<boolean>;

const CODECS = new Map<string, () => Promise<Codec>>([
  ['zstd', once(async () => (await import('../compression/zstd')).unzstdFrames)],
  ['zlib', once(async () => (await import('../compression/deflate')).unzlib)],
]);

/** A page of these has an impossible length, so its reader marks a gap. */
const UNREADABLE = 0xff;

export interface Block<Data> {
  data: Data;
  fullBytes: number;
}

/** Blocks that follow each other. One whose sizes cannot be read is undefined. */
export interface BlockJob<Data> {
  algorithm: string;
  blocks: (Block<Data> | undefined)[];
  /** A damaged block becomes this many unreadable bytes. */
  pageBytes: number;
}

export interface UnpackedBlocks {
  bytes: Uint8Array;
  damagedBlocks: number;
}

function codecOf(algorithm: string): Promise<Codec> {
  const load = CODECS.get(algorithm);
  if (load) return load();
  throw new InputError(
    `The trace.dat is compressed with "${algorithm.slice(0, 32)}"; perfloupe reads zstd and zlib. Convert it: trace-cmd convert --compression none -i trace.dat -o plain.dat`,
  );
}

/** Undefined if the block is damaged. */
async function unpack(
  codec: Codec,
  packed: Iterable<Uint8Array>,
  fullBytes: number,
  count: (bytes: number) => void,
) {
  const pieces: Uint8Array[] = [];
  let size = 0;
  try {
    const isWhole = await codec(packed, (bytes) => {
      count(bytes.length);
      if ((size += bytes.length) > fullBytes) throw new DamagedData('It is larger than stated.');
      pieces.push(bytes);
    });
    return isWhole && size === fullBytes ? pieces : undefined;
  } catch (error) {
    if (error instanceof DamagedData) return undefined;
    throw error;
  }
}

interface Means<Data> {
  piecesOf: (data: Data) => Iterable<Uint8Array>;
  /** For the bytes, if they fit. */
  memory: ArrayBufferLike;
  /** Hears of all that is unpacked, and may refuse it. */
  count?: (bytes: number) => void;
}

/** On any thread. */
export async function unpackBlocks<Data>(
  { algorithm, blocks, pageBytes }: BlockJob<Data>,
  { piecesOf, memory, count = () => {} }: Means<Data>,
): Promise<UnpackedBlocks> {
  const codec = await codecOf(algorithm);
  const unpacked: (Uint8Array[] | undefined)[] = [];
  for (const block of blocks)
    unpacked.push(block && (await unpack(codec, piecesOf(block.data), block.fullBytes, count)));
  const damagedBlocks = unpacked.filter((pieces) => !pieces).length;
  count(damagedBlocks * pageBytes);
  const pieces = unpacked.flatMap((own) => own ?? new Uint8Array(pageBytes).fill(UNREADABLE));
  return { bytes: joined(pieces, memory), damagedBlocks };
}
