import { InputError } from '../../base/input-error';
import { formatBytes } from '../../base/units';
import type { InputFile } from '../../trace/byte-source';
import { MAX_CPUS } from '../../trace/sink';
import type { Reader, ReaderInput } from '../format';
import { getSize, wholeText } from '../tracepoint/cursor';
import { STAGED_BYTES } from '../tracepoint/layout';
import { Stage } from '../tracepoint/stage';
import { Cgroups } from './cgroups';
import { describeCoverage } from './coverage';
import { cutPiece, damageMessage, unpackStream } from './compressed';
import { readHeader, type Header } from './header';
import { RecordType, walkRecords, type RecordRange, type WalkEnd } from './record-walk';
import { s390SamplingOf } from './s390-sampling';
import { Samples, type Reading } from './samples';
import { SideRecords } from './side-records';
import { StoredRecords } from './stored-records';
import { Tally } from './tally';
import { Tasks } from './tasks';

const SAVE_FORMATS = `sudo sh -c 'cat /sys/kernel/tracing/events/*/*/format' > formats.txt`;

class RecordReader {
  readonly sideRecords: SideRecords;
  readonly samples: Samples;

  constructor(
    private readonly input: ReaderInput,
    private readonly reading: Reading,
  ) {
    this.samples = new Samples(reading);
    this.sideRecords = new SideRecords(reading);
  }

  /** Reads the plain records, then those inside the compressed ones, which hold all the samples. */
  async read(file: InputFile, start: number, end: number): Promise<void> {
    const { sink, stored, header } = this.reading;
    const { source, name } = file;
    const range = { source, base: stored.offsets.add(source), start, end };
    const { pieces, stop } = await this.walk({ ...range, end: Math.min(end, source.size) });
    let isWhole = stop.offset === end;
    if (!isWhole && !stop.isDamaged) pieces.push(...cutPiece(source, stop.offset, header.little));
    if (pieces.length > 0) {
      const { unpacked, damagedAt } = await unpackStream(source, pieces, this.input.host);
      const base = stored.offsets.add(unpacked);
      const inner = await this.walk({ source: unpacked, base, start: 0, end: unpacked.size });
      if (damagedAt !== undefined || inner.stop.isDamaged) {
        sink.notice({ kind: 'skipped-blocks', message: damageMessage(name, damagedAt) });
        sink.coverage.addEdge({ edge: 'end', cause: 'unread' });
      } else isWhole &&= inner.stop.offset === unpacked.size;
    }
    if (!isWhole || header.isUnfinished) sink.coverage.addEdge({ edge: 'end', cause: 'unread' });
    if (stop.isDamaged) {
      const rest = formatBytes(Math.min(end, source.size) - stop.offset);
      const message = `${name} is damaged at byte ${stop.offset}: a record there has an impossible size. The ${rest} of records after it were not read.`;
      sink.notice({ kind: 'truncated', message });
    } else if (!isWhole) {
      const missing =
        end > source.size
          ? `, ${formatBytes(end - source.size)} before the end of its records`
          : '';
      const message = `${name} is cut short${missing}. The events before the cut are shown; perf writes the CPUs in turn, so some end earlier than others.`;
      sink.notice({ kind: 'truncated', message });
    }
  }

  private async walk(range: RecordRange): Promise<{ pieces: number[]; stop: WalkEnd }> {
    const { samples, sideRecords } = this;
    const { sink, header, stage, tally } = this.reading;
    const { little } = header;
    const pieces: number[] = [];
    const stop = await walkRecords(
      range,
      { little, chunkBytes: this.input.chunkBytes, stage },
      {
        samples: (chunk, at) => samples.readRun(chunk, at),
        other(type, chunk, at, end) {
          const offset = chunk.offset - range.base + at;
          if (type === RecordType.Compressed) pieces.push(offset + 8, end - at - 8);
          else if (type !== RecordType.Compressed2) sideRecords.read(type, chunk, at, end);
          else {
            // This kind states its length, since it is padded to 8 bytes.
            const length = at + 16 <= end ? getSize(chunk.view, at + 8, little) : Infinity;
            if (at + 16 + length <= end) pieces.push(offset + 16, length);
            else tally.malformed++;
          }
        },
        damaged: (bytes) => (tally.damagedBytes += bytes),
        progress: (share) => sink.progress(pieces.length > 0 ? 0 : share),
      },
    );
    return { pieces, stop };
  }
}

/** Takes formats that the user saved from tracefs, for a file that has lost its own. */
function addSavedFormats({ tracing }: Header, others: readonly InputFile[]): void {
  for (const { source } of others) {
    if (!/^name: \S+\s+ID: /m.test(new TextDecoder().decode(source.read(0, 4096)))) continue;
    const text = wholeText(source).replaceAll('\r', '');
    for (const format of text.split(/^(?=name: )/m)) tracing.formats.add(format);
  }
}

function checkCompleteness(header: Header, { file, others, sink }: ReaderInput): void {
  if (!header.isUnfinished && header.unreadFeatures === 0) return;
  // Saved formats may leave out a tracepoint that never fired, so one that is there is enough.
  const tracepoints = header.attrs.list.filter((attr) => attr.isTracepoint);
  const lacksFormats = () =>
    tracepoints.length > 0 &&
    !tracepoints.some(({ config }) => header.tracing.formats.get(Number(config)));
  if (lacksFormats()) addSavedFormats(header, others);
  const cause = header.isUnfinished
    ? `${file.name} is unfinished: perf record was killed, or is still running`
    : `${file.name} is cut short or damaged at its end`;
  if (!lacksFormats()) {
    const message = `${cause}. The description of the machine and of the events, which perf writes last, is missing or incomplete.`;
    return sink.notice({ kind: 'truncated', message });
  }
  const problem = `${cause}, so it lacks the event formats, which perf writes last. Without them no tracepoint can be decoded.`;
  const cure =
    'save the formats on the same machine before it reboots, and open both files together';
  if (header.isUnfinished) {
    throw new InputError(
      `${problem} Record again and stop perf with Ctrl-C, or ${cure}: ${SAVE_FORMATS}`,
      { command: SAVE_FORMATS },
    );
  }
  const message = `${problem} Copy the file again, or ${cure}.`;
  sink.notice({ kind: 'truncated', message, command: SAVE_FORMATS });
}

function threadFiles({ file, others }: ReaderInput): InputFile[] {
  const isPart = ({ name }: InputFile) =>
    name.startsWith(file.name) && /^\.\d+$/.test(name.slice(file.name.length));
  const parts = others.filter(isPart);
  if (parts.length > 0) return parts;
  throw new InputError(
    `${file.name} was recorded with --threads, so its events are in the files data.0, data.1 and so on beside it. Open the whole folder.`,
  );
}

export const read: Reader = async (input) => {
  const { file, sink } = input;
  const header = readHeader(file);
  checkCompleteness(header, input);
  const stored = new StoredRecords(header);
  // It holds any record, whose size takes 16 bits.
  const stage = new Stage(sink.batch, STAGED_BYTES);
  const tasks = new Tasks(stage);
  const tally = new Tally();
  const reading = { sink, header, stored, stage, tasks, tally, cgroups: new Cgroups() };
  const records = new RecordReader(input, reading);
  await records.read(file, header.dataStart, header.dataEnd);
  for (const part of header.isFolder ? threadFiles(input) : []) {
    await records.read(part, 0, part.source.size);
  }

  for (const entry of header.buildIds) sink.stacks.buildIds.set(...entry);
  tasks.describeTo(sink);
  reading.cgroups.describeTo(sink);
  const { kernel, host, arch, cpuCount = 0 } = header;
  Object.assign(sink.facts, { kernel, host, arch });
  sink.facts.enabledEvents = header.attrs.list.flatMap(
    ({ isTracepoint, config }) =>
      (isTracepoint && header.tracing.formats.get(Number(config))?.name) || [],
  );
  sink.facts.s390Sampling = s390SamplingOf(reading, records.sideRecords);
  describeCoverage(reading, records.samples.kinds, records.sideRecords);
  if (cpuCount > 0 && cpuCount <= MAX_CPUS) sink.facts.cpuCount = cpuCount;
  for (const notice of tally.notices()) sink.notice(notice);
  if (tasks.isNamespaced) {
    const message =
      'perf ran in a pid namespace, such as a container. The thread ids shown are the global ones that tracepoints use, not those seen inside it.';
    sink.notice({ kind: 'pid-namespace', message });
  }
  return 'perf.data';
};
