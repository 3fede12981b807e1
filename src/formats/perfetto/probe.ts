import type { InputFile } from '../../trace/byte-source';
import { BYTES, isWellFormed, Malformed, MAX_HEADER_BYTES, Wire } from './wire';

const PACKET_TAG = 0x0a;
const PACKETS_CHECKED = 8;

/** There is no magic, and text that starts with a blank line has the same first byte. */
export function probe(head: Uint8Array, { source }: InputFile): boolean {
  // Tags and lengths are small numbers, so every trace has bytes that text has not.
  if (head[0] !== PACKET_TAG || !head.some((byte) => byte < 9)) return false;
  const trace = new Wire(head);
  let packets = 0;
  const isSound = isWellFormed(() => {
    do {
      trace.nextHeader();
      if (trace.field !== 1 || trace.type !== BYTES) throw new Malformed();
      const packet = trace.message();
      const isWhole = packet.end <= head.length;
      packet.end = Math.min(packet.end, head.length);
      if (isWhole) while (packet.next());
      else while (packet.position + MAX_HEADER_BYTES < packet.end) packet.nextHeader();
      if (trace.position <= source.size) packets++;
    } while (packets < PACKETS_CHECKED && trace.position + MAX_HEADER_BYTES < head.length);
  });
  return isSound && packets > 0;
}
