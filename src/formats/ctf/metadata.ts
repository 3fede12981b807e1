import { InputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import type { ByteSource } from '../../trace/byte-source';
import type { TraceFacts } from '../../trace/trace';
import { hasMagic, viewOf } from '../magic';
import type { Block } from './declarations';
import { parseFragments } from './fragments';
import { FRAGMENT_START, PACKETIZED_BIG, PACKETIZED_LITTLE } from './probe';
import { LITTLE_ENDIAN, parseTsdl } from './tsdl';

/** With every kernel event and system call enabled, LTTng writes about 1 MiB. */
const MAX_METADATA_BYTES = 32 * 2 ** 20;
const PACKET_HEADER_BYTES = 37;
/** CTF2-PMETA-1.0 adds padding and the header's own size. */
const CTF2_PACKET_HEADER_BYTES = 44;
const NS_PER_SECOND = 1_000_000_000n;

export interface ClockClass {
  uuid: string;
  frequency: bigint;
  offsetNs: bigint;
  offsetCycles: bigint;
}

export interface Metadata {
  trace: Block;
  uuid: string;
  littleEndian: boolean;
  /** Recorded by LTTng-UST, inside an application. */
  isUserSpace: boolean;
  isFromPerf: boolean;
  facts: TraceFacts;
  clocks: Map<string, ClockClass>;
  /** By stream id. */
  streams: Map<number, { stream: Block; events: Map<number, Block> }>;
  isCut: boolean;
}

export const PLAIN_CLOCK: ClockClass = {
  uuid: '',
  frequency: NS_PER_SECOND,
  offsetNs: 0n,
  offsetCycles: 0n,
};

export const textOf = (block: Block | undefined, key: string) => block?.values.get(key)?.toString();

function integerOf(block: Block | undefined, key: string): bigint | undefined {
  const value = block?.values.get(key);
  return typeof value === 'bigint' ? value : undefined;
}

/** Packets split words and characters, so their contents are joined before anything is read. */
function joinedText(bytes: Uint8Array): string {
  const decoder = new TextDecoder();
  const little = hasMagic(bytes, PACKETIZED_LITTLE);
  const magic = little ? PACKETIZED_LITTLE : PACKETIZED_BIG;
  if (!hasMagic(bytes, magic)) return decoder.decode(bytes);
  const view = viewOf(bytes);
  let text = '';
  for (let at = 0; at + PACKET_HEADER_BYTES <= bytes.length;) {
    const content = view.getUint32(at + 24, little) >>> 3;
    const size = view.getUint32(at + 28, little) >>> 3;
    if (!hasMagic(bytes, magic, at) || content < PACKET_HEADER_BYTES || size < content) {
      throw new InputError(`the packet at byte ${at} is damaged`);
    }
    const headerBytes = bytes[at + 35] === 2 ? CTF2_PACKET_HEADER_BYTES : PACKET_HEADER_BYTES;
    text += decoder.decode(bytes.subarray(at + headerBytes, at + content), {
      stream: true,
    });
    at += size;
  }
  return text;
}

function clockOf(block: Block): [string, ClockClass] {
  const frequency = integerOf(block, 'freq') ?? NS_PER_SECOND;
  if (frequency <= 0n) throw new InputError('a clock has no frequency');
  const clock = {
    uuid: textOf(block, 'uuid') ?? '',
    frequency,
    offsetNs: (integerOf(block, 'offset_s') ?? 0n) * NS_PER_SECOND,
    offsetCycles: integerOf(block, 'offset') ?? 0n,
  };
  return [textOf(block, 'name') ?? '', clock];
}

function factsOf(env: Block | undefined): TraceFacts {
  const facts: TraceFacts = {
    kernel: textOf(env, 'kernel_release') ?? textOf(env, 'release'),
    host: textOf(env, 'hostname') ?? textOf(env, 'host'),
  };
  if (textOf(env, 'tracer_name') !== 'lttng-modules') return facts;
  const part = (name: string) => Number(integerOf(env, `tracer_${name}`) ?? 0);
  const isKnown = part('major') > 0;
  facts.lttng = isKnown ? { version: [part('major'), part('minor'), part('patchlevel')] } : {};
  return facts;
}

function streamsOf(blocks: Block[]): Metadata['streams'] {
  const streams: Metadata['streams'] = new Map();
  const id = (block: Block, key: string) => Number(integerOf(block, key) ?? 0);
  for (const stream of blocks.filter(({ kind }) => kind === 'stream')) {
    streams.set(id(stream, 'id'), { stream, events: new Map() });
  }
  for (const event of blocks.filter(({ kind }) => kind === 'event')) {
    const isAlone = streams.size === 1 && !event.values.has('stream_id');
    const stream = isAlone ? [...streams.values()][0] : streams.get(id(event, 'stream_id'));
    stream?.events.set(id(event, 'id'), event);
  }
  return streams;
}

/** An InputError from here is a clause, for the caller to put after the file's name. */
export function readMetadata(source: ByteSource): Metadata {
  if (source.size > MAX_METADATA_BYTES) {
    throw new InputError(`it is larger than ${formatBytes(MAX_METADATA_BYTES)}`);
  }
  const text = joinedText(source.read(0, source.size));
  const parse = text.trimStart().startsWith(FRAGMENT_START) ? parseFragments : parseTsdl;
  const { blocks, isCut } = parse(text);
  const trace = blocks.find(({ kind }) => kind === 'trace');
  const littleEndian = LITTLE_ENDIAN.get(textOf(trace, 'byte_order') ?? '');
  if (!trace || littleEndian === undefined) {
    throw new InputError(isCut ? 'it is cut short' : 'it declares no trace with a byte order');
  }
  const env = blocks.find(({ kind }) => kind === 'env');
  return {
    trace,
    uuid: textOf(trace, 'uuid') ?? '',
    littleEndian,
    isUserSpace: textOf(env, 'domain') === 'ust',
    isFromPerf: textOf(env, 'tracer_name') === 'perf',
    facts: factsOf(env),
    clocks: new Map(blocks.filter(({ kind }) => kind === 'clock').map(clockOf)),
    streams: streamsOf(blocks),
    isCut,
  };
}
