import { SWITCH } from '../../trace/events/sched';
import { bindScopes, integerIn, type Scopes } from './bind';
import { BitCursor, Undecodable } from './bit-cursor';
import type { Block } from './declarations';
import type { Field } from './field';
import { PLAIN_CLOCK, textOf, type ClockClass, type Metadata } from './metadata';
import type { StreamClock } from './stream-clock';

const STREAM_MAGIC = 0xc1fc1fc1;
/** Enough for any packet's header and context. */
export const PACKET_HEAD_BYTES = 4096;
const PERF_MODIFIERS = /(\/.*\/\w*|:[ukhpPGHSDIWeb]+)$/;

/** A packet's header and context, as numbers. */
export interface Packet {
  stream: StreamLayout;
  /** Tells a stream from others of its class; undefined if nothing does. */
  instance: number | undefined;
  cpu: number | undefined;
  sequence: number | undefined;
  /** A running total. */
  discarded: number | undefined;
  headBits: number;
  contentBits: number;
  bytes: number;
}

export interface EventLayout {
  name: string;
  /** The stream's and the event's own context, as far as they are declared. */
  contexts: Field[];
  payload: Field | undefined;
  /** What follows the header, in order. */
  parts: Field[];
}

const present = (scopes: Scopes, ...names: string[]) =>
  names.flatMap((name) => scopes.get(name) ?? []);

const flatten = (field: Field): Field[] => [field, ...field.children.flatMap(flatten)];

/** CTF 2 lets a field with a role lie in a nested structure. */
function headField(scope: Field | undefined, name: string): Field | undefined {
  const nested = scope?.children.filter(({ type }) => type.kind === 'struct') ?? [];
  return (
    integerIn(scope, name) ??
    nested.map((part) => headField(part, name)).find((field) => field?.integer?.roles?.length)
  );
}

const isTime = (field: Field) =>
  field.integer?.isFloat === false &&
  (field.integer.clock !== undefined || field.name === 'timestamp');

export class StreamLayout {
  readonly context: Field | undefined;
  readonly beginTime: Field | undefined;
  readonly clock: ClockClass;
  readonly hasSwitches: boolean;
  private readonly scopes: Scopes;
  private readonly header: Field | undefined;
  private readonly takeHeader: (clock?: StreamClock) => void;
  private eventId = 0;

  constructor(
    readonly trace: TraceLayout,
    readonly id: number,
    block: Block,
    private readonly events: Map<number, Block>,
  ) {
    const { types } = block;
    const { littleEndian, clocks } = trace.metadata;
    const packetParts = { 'stream.packet.context': types.get('packet.context') };
    const eventParts = {
      'stream.event.header': types.get('event.header'),
      'stream.event.context': types.get('event.context'),
    };
    const packetScopes = bindScopes(packetParts, trace.scopes, trace.packetCursor, littleEndian);
    this.scopes = bindScopes(eventParts, packetScopes, trace.eventCursor, littleEndian);
    this.context = this.scopes.get('stream.packet.context');
    this.header = this.scopes.get('stream.event.header');
    this.takeHeader = this.header ? this.headerReader(this.header) : () => {};
    this.beginTime = headField(this.context, 'timestamp_begin');
    const time = (this.header && flatten(this.header).find(isTime)) ?? this.beginTime;
    const clockName = textOf(block, 'default_clock') ?? time?.integer?.clock ?? '';
    this.clock = clocks.get(clockName) ?? [...clocks.values()][0] ?? PLAIN_CLOCK;
    this.hasSwitches = [...events.values()].some((event) =>
      SWITCH.pattern.test(this.nameOf(event)),
    );
  }

  /** Walks an event's header, and returns its id. */
  readHeader(clock?: StreamClock): number {
    this.header?.walk();
    this.takeHeader(clock);
    return this.eventId;
  }

  /** A later id wins: LTTng's first one may only say that a longer one follows. */
  private headerReader(field: Field): (clock?: StreamClock) => void {
    if (isTime(field)) return (clock) => clock?.update(field);
    if (field.integer && field.name === 'id') return () => void (this.eventId = field.low());
    if (field.type.kind === 'array') return () => {};
    const readers = field.children.map((child) => this.headerReader(child));
    if (field.type.kind === 'variant') {
      return (clock) => readers[field.children.indexOf(field.chosen())](clock);
    }
    return (clock) => {
      for (const read of readers) read(clock);
    };
  }

  bindEvent(id: number): EventLayout {
    const event = this.events.get(id);
    if (!event) throw new Undecodable();
    const { eventCursor, metadata } = this.trace;
    const own = {
      'event.context': event.types.get('context'),
      'event.fields': event.types.get('fields'),
    };
    const scopes = bindScopes(own, this.scopes, eventCursor, metadata.littleEndian);
    const contexts = present(scopes, 'stream.event.context', 'event.context');
    const parts = [...contexts, ...present(scopes, 'event.fields')];
    return { name: this.nameOf(event), contexts, payload: scopes.get('event.fields'), parts };
  }

  private nameOf(event: Block): string {
    const full = textOf(event, 'name') ?? 'unnamed';
    const name = this.trace.metadata.isFromPerf ? full.replace(PERF_MODIFIERS, '') : full;
    return name.slice(name.indexOf(':') + 1);
  }
}

/** One `metadata`, bound to the two cursors that all its streams are read through. */
export class TraceLayout {
  readonly packetCursor = new BitCursor();
  readonly eventCursor = new BitCursor();
  readonly scopes: Scopes;
  private readonly streams = new Map<number, StreamLayout>();

  constructor(readonly metadata: Metadata) {
    const parts = { 'trace.packet.header': metadata.trace.types.get('packet.header') };
    this.scopes = bindScopes(parts, new Map(), this.packetCursor, metadata.littleEndian);
  }

  /** A packet that states no size takes all that remains of its file. */
  readPacket(head: Uint8Array, remainingBytes: number): Packet {
    const header = this.scopes.get('trace.packet.header');
    const inHeader = (name: string) => headField(header, name)?.value();
    this.packetCursor.load(head, 0);
    header?.walk();
    if ((headField(header, 'magic')?.low() ?? STREAM_MAGIC) !== STREAM_MAGIC)
      throw new Undecodable();
    const stream = this.stream(inHeader('stream_id') ?? [...this.metadata.streams.keys()][0]);
    const inContext = (name: string) => headField(stream.context, name)?.value();
    stream.context?.walk();
    const headBits = this.packetCursor.bit;
    const packetBits = inContext('packet_size') ?? inContext('content_size') ?? 8 * remainingBytes;
    const contentBits = inContext('content_size') ?? packetBits;
    if (packetBits <= 0 || contentBits < headBits || contentBits > packetBits) {
      throw new Undecodable();
    }
    const cpu = inContext('cpu_id');
    return {
      stream,
      instance: inHeader('stream_instance_id') ?? cpu,
      cpu,
      sequence: inContext('packet_seq_num'),
      discarded: inContext('events_discarded'),
      headBits,
      contentBits,
      bytes: Math.ceil(packetBits / 8),
    };
  }

  private stream(id: number): StreamLayout {
    let layout = this.streams.get(id);
    if (!layout) {
      const declared = this.metadata.streams.get(id);
      if (!declared) throw new Undecodable();
      layout = new StreamLayout(this, id, declared.stream, declared.events);
      this.streams.set(id, layout);
    }
    return layout;
  }
}
