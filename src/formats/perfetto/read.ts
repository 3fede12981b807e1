/**
 * A Perfetto trace is TracePackets, each as field 1 of a message that never ends.
 * A packet may hold further packets, compressed.
 */
import { InputError, isInputError } from '../../base/input-error';
import { formatBytes, plural } from '../../base/units';
import { sourceOfBytes } from '../../trace/byte-source';
import { grown } from '../../trace/grow';
import { ChunkWindow } from '../chunk-window';
import { UnpackBudget } from '../compression/budget';
import { DamagedData } from '../compression/codec';
import type { Reader } from '../format';
import { PacketStore } from './packet-store';
import { Packets, type CompressedPackets } from './packets';
import { BYTES, isWellFormed, MAX_HEADER_BYTES, Wire } from './wire';

/** A packet is held in memory whole. Real ones are below 1 MiB. */
const MAX_PACKET_BYTES = 256 * 2 ** 20;

const isPacket = (wire: Wire) =>
  wire.field === 1 && wire.type === BYTES && wire.low <= MAX_PACKET_BYTES;

async function unpack({ bytes, isZstd }: CompressedPackets, budget: UnpackBudget) {
  const decompress = isZstd
    ? (await import('../compression/zstd')).unzstdFrames
    : (await import('../compression/deflate')).unzlib;
  let unpacked = new Uint8Array(0);
  let length = 0;
  try {
    const isWhole = await budget.unpack(decompress, sourceOfBytes(bytes), (piece) => {
      const needed = length + piece.length;
      if (needed > MAX_PACKET_BYTES) {
        throw new InputError(`It unpacks to more than ${formatBytes(MAX_PACKET_BYTES)}.`);
      }
      if (needed > unpacked.length) unpacked = grown(unpacked, Math.max(needed, 2 * length));
      unpacked.set(piece, length);
      length = needed;
    });
    return { unpacked: unpacked.subarray(0, length), isWhole };
  } catch (error) {
    if (error instanceof DamagedData) return { unpacked: new Uint8Array(0), isWhole: false };
    if (!isInputError(error)) throw error;
    throw new InputError(`Cannot unpack a packet of the Perfetto trace. ${error.message}`);
  }
}

/** Perfetto compresses only once, so packets that are compressed again count as damaged. */
function readUnpacked(bytes: Uint8Array, base: number, packets: Packets): boolean {
  return isWellFormed(() => {
    for (const trace = new Wire(bytes); trace.next();) {
      if (!isPacket(trace) || packets.read(trace, base)) packets.skipDamaged();
    }
  });
}

export const read: Reader = async ({ file: { name, source }, sink, host, chunkBytes }) => {
  const store = new PacketStore(source, host);
  const packets = new Packets(sink, store);
  const budget = new UnpackBudget(source.size);
  const window = new ChunkWindow(source, chunkBytes, (at) => sink.progress(at / source.size));
  for (let offset = 0; offset < source.size;) {
    const rest = source.size - offset;
    const trace = new Wire(window.at(offset, MAX_HEADER_BYTES));
    const isSound = isWellFormed(() => trace.nextHeader()) && isPacket(trace);
    if (!isSound || trace.position > rest) {
      const cause = isSound || rest < MAX_HEADER_BYTES ? 'cut short' : 'damaged';
      const message = `${name} is ${cause}. It was read up to there, and the last ${plural(rest, 'byte')} skipped.`;
      sink.notice({ kind: 'truncated', message });
      sink.coverage.addEdge({ edge: 'end', cause: 'unread' });
      break;
    }
    trace.bytes = window.at(offset, trace.position);
    const compressed = packets.read(trace, offset);
    if (compressed) {
      const { unpacked, isWhole } = await unpack(compressed, budget);
      if (!readUnpacked(unpacked, store.add(unpacked), packets) || !isWhole) packets.skipDamaged();
    }
    offset += trace.position;
  }
  store.finish();
  packets.finish();
  return 'Perfetto';
};
