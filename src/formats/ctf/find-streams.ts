import { InputError, isInputError } from '../../base/input-error';
import { plural } from '../../base/units';
import type { InputFile } from '../../trace/byte-source';
import type { TraceSink } from '../../trace/sink';
import { folderOf, listNames } from '../file-names';
import { Undecodable } from './bit-cursor';
import { PACKET_HEAD_BYTES, TraceLayout, type Packet } from './layout';
import { readMetadata, type Metadata } from './metadata';
import { probe } from './probe';

export interface CtfTrace {
  file: InputFile;
  metadata: Metadata;
}

export interface StreamFile {
  file: InputFile;
  first: Packet;
  begin: bigint;
}

function traceOf(file: InputFile): CtfTrace {
  try {
    return { file, metadata: readMetadata(file.source) };
  } catch (error) {
    if (!isInputError(error)) throw error;
    throw new InputError(`Cannot read the CTF metadata in ${file.name}: ${error.message}`);
  }
}

/** LTTng gives the clock the boot's id. */
const bootOf = ({ metadata }: CtfTrace) => [...metadata.clocks.values()][0]?.uuid ?? '';

/**
 * The traces that make one timeline, the kernel's first: its chunks, and the applications of the same
 * boot. A second kernel trace would put two tasks on one CPU.
 */
export function findTraces(first: InputFile, others: readonly InputFile[], sink: TraceSink) {
  const candidates = others.filter(({ name }) => /(^|\/)metadata(\.\w+)?$/.test(name));
  const files = [first, ...candidates.filter(({ source }) => probe(source.read(0, 4096)))];
  const traces = files.map(traceOf);
  traces.sort((a, b) => Number(a.metadata.isUserSpace) - Number(b.metadata.isUserSpace));
  const [main] = traces;
  const belongs = (trace: CtfTrace) =>
    trace === main ||
    (trace.metadata.isUserSpace
      ? bootOf(trace) === bootOf(main)
      : trace.metadata.uuid !== '' && trace.metadata.uuid === main.metadata.uuid);
  const strangers = traces.filter((trace) => !belongs(trace)).map(({ file }) => file);
  if (strangers.length > 0) {
    sink.notice({
      kind: 'several-recordings',
      message: `Opened ${main.file.name}, and left ${plural(strangers.length, 'trace')} of another session or machine closed: ${listNames(strangers)}.`,
    });
  }
  return traces.filter(belongs);
}

function streamFileOf(layout: TraceLayout, file: InputFile): StreamFile | undefined {
  try {
    const first = layout.readPacket(file.source.read(0, PACKET_HEAD_BYTES), file.source.size);
    return { file, first, begin: first.stream.beginTime?.bigValue() ?? 0n };
  } catch (error) {
    if (error instanceof Undecodable) return undefined;
    throw error;
  }
}

/** Each stream's files by time. Streams with switches come last, so that their gaps end in themselves. */
export function findStreams(traces: CtfTrace[], others: readonly InputFile[], sink: TraceSink) {
  const layouts = new Map(
    traces.map((trace) => [folderOf(trace.file), new TraceLayout(trace.metadata)]),
  );
  const metadataFiles = new Set(traces.map(({ file }) => file));
  const streams = new Map<string, StreamFile[]>();
  const unreadable: InputFile[] = [];
  for (const file of others) {
    const layout = layouts.get(folderOf(file));
    if (!layout || file.source.size === 0 || metadataFiles.has(file)) continue;
    const found = streamFileOf(layout, file);
    if (!found) {
      unreadable.push(file);
      continue;
    }
    const { stream, instance } = found.first;
    const key = `${layout.metadata.uuid || folderOf(file)} ${stream.id} ${instance ?? file.name}`;
    if (!streams.get(key)?.push(found)) streams.set(key, [found]);
  }
  if (unreadable.length > 0) {
    sink.notice({
      kind: 'unused-files',
      message: `Left out ${plural(unreadable.length, 'file')} beside the metadata with no CTF packet at the start: ${listNames(unreadable)}.`,
    });
  }
  const hasSwitches = ([{ first }]: StreamFile[]) => Number(first.stream.hasSwitches);
  return [...streams.values()]
    .map((files) => files.sort((a, b) => Number(a.begin - b.begin)))
    .sort((a, b) => hasSwitches(a) - hasSwitches(b));
}
