import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { Field as ShownField } from '../../trace/event-type';
import { Undecodable } from './bit-cursor';
import { fieldText } from './field-text';
import type { Field } from './field';
import { PACKET_HEAD_BYTES, type EventLayout, type StreamLayout } from './layout';
import { MAX_ALIGN_BITS } from './tsdl';

/** An offset is a packet's number times this, plus a bit in that packet. */
export const MAX_PACKET_BITS = 2 ** 32;
const WINDOW_BYTES = MAX_ALIGN_BITS / 8;
const STACK_FIELDS = ['callstack_kernel', 'callstack_user', 'perf_callchain'];
/** Past this many files, each keeping its own blocks would cost too much memory. */
const MAX_CACHED_FILES = 16;

interface StoredPacket {
  source: ByteSource;
  offset: number;
  contentBits: number;
  stream: StreamLayout;
}

export function stacksIn({ parts }: EventLayout): Field[] {
  return STACK_FIELDS.flatMap((name) => parts.flatMap((part) => part.member(name) ?? [])).filter(
    ({ type, children }) => type.kind === 'array' && children[0].integer,
  );
}

/** Finds events again, to decode their fields on demand. */
export class StoredEvents {
  private readonly packets: StoredPacket[] = [];
  private readonly caches = new Map<ByteSource, ByteSource>();

  constructor(private readonly layoutOf: (stream: StreamLayout, id: number) => EventLayout) {}

  /** Returns the offset of the packet's first bit. */
  add(packet: StoredPacket): number {
    return (this.packets.push(packet) - 1) * MAX_PACKET_BITS;
  }

  fields(offset: number): ShownField[] {
    const { payload, contexts } = this.walkTo(offset);
    const shown = (prefix: string) => (field: Field) => ({
      name: prefix + field.name,
      value: fieldText(field),
    });
    return [
      ...(payload?.children.map(shown('')) ?? []),
      ...contexts.flatMap(({ children }) => children.map(shown('context.'))),
    ];
  }

  private cached(source: ByteSource): ByteSource {
    if (!this.caches.has(source) && this.caches.size < MAX_CACHED_FILES) {
      this.caches.set(source, cachedSource(source));
    }
    return this.caches.get(source) ?? source;
  }

  /** Events state no length, so the window grows until the event fits. */
  private walkTo(offset: number): EventLayout {
    const packet = this.packets[Math.floor(offset / MAX_PACKET_BITS)];
    const { contentBits, stream } = packet;
    const source = this.cached(packet.source);
    const bit = offset % MAX_PACKET_BITS;
    const start = Math.floor(bit / MAX_ALIGN_BITS) * WINDOW_BYTES;
    stream.trace.readPacket(
      source.read(packet.offset, PACKET_HEAD_BYTES),
      source.size - packet.offset,
    );
    for (let length = 2 * WINDOW_BYTES; ; length *= 16) {
      stream.trace.eventCursor.load(source.read(packet.offset + start, length), bit - 8 * start);
      try {
        const layout = this.layoutOf(stream, stream.readHeader());
        for (const part of layout.parts) part.walk();
        return layout;
      } catch (error) {
        if (!(error instanceof Undecodable) || 8 * length > contentBits) throw error;
      }
    }
  }
}
