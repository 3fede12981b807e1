/** The part of reading a text that another thread can do: the lines that need nothing from those before them. */
import type { Context } from '../../base/event-context';
import type { ByteSource } from '../../trace/byte-source';
import { MAX_SLOTS } from '../../trace/batch-layout';
import { ABSENT } from '../../trace/event-kind';
import type { EventType, EventTypeDeclaration } from '../../trace/event-type';
import { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { RecentTasks } from '../../trace/task-hints';
import type { Row } from '../../trace/trace';
import { ANSWER_BYTES, type JobRunners } from '../helpers';
import { HEADING_PARSERS, type EventText } from './dialects';
import type { DialectWriter } from './event-writer';
import { Heading } from './heading';
import { isComment, MAX_LINE_BYTES, type Lines } from './lines';
import { Entry, type Part, type ScannedPart } from './scanned-part';
import { streamLines } from './stream-lines';
import { writerFor } from './writers';

/** A part with more, as one with stacks has, is left to the reader from there on. */
const MAX_DEFERRED_LINES = 1000;
const CHUNK_BYTES = 1 << 18;
/** A chunk grows to hold a long line twice, and an event's line has 16 bytes or more. */
const MAX_CHUNK_LINES = (2 * MAX_LINE_BYTES) / 16;
/** An event and a task. */
const MAX_LINE_ENTRIES = 9 + MAX_SLOTS;
/** Their times take half as many bytes at most. */
const MAX_ENTRIES = ANSWER_BYTES / 6;

/** Lists what a writer does, for the reader to repeat. */
class ListingSink extends TraceSink {
  entries: Int32Array = new Int32Array(0);
  times: Float64Array = new Float64Array(0);
  entryCount = 0;
  timeCount = 0;
  from = 0;
  readonly typeNames: string[] = [];
  latestType: EventType | undefined;
  private readonly described = new RecentTasks();

  startPart(from: number, memory: ArrayBufferLike): void {
    this.entries = new Int32Array(memory, 0, MAX_ENTRIES);
    this.times = new Float64Array(memory, this.entries.byteLength);
    this.from = from;
    this.entryCount = this.timeCount = 0;
    this.described.forget();
  }

  /** Whether the lines of one more chunk may not fit. */
  get isFull(): boolean {
    return this.entryCount + MAX_CHUNK_LINES * MAX_LINE_ENTRIES > MAX_ENTRIES;
  }

  defer(line: Lines, linesBefore: number): void {
    this.entries.set([Entry.Line, line.offset - this.from, linesBefore], this.entryCount);
    this.entryCount += 3;
    // The reader may learn something of a task from that line.
    this.described.forget();
  }

  override declareType(declaration: EventTypeDeclaration): EventType {
    this.typeNames.push(declaration.name);
    return super.declareType(declaration);
  }

  override event(
    type: EventType,
    time: number,
    cpu: number,
    tid: number,
    context: Context,
    offset: number,
  ): Row {
    const { entries, args } = this;
    let at = this.entryCount;
    entries[at++] = type.id;
    entries[at++] = offset - this.from;
    entries[at++] = cpu;
    entries[at++] = tid;
    entries[at++] = context;
    for (let slot = 0; slot < type.width; slot++) {
      entries[at++] = args[slot];
      args[slot] = ABSENT;
    }
    this.entryCount = at;
    this.times[this.timeCount++] = time;
    this.latestType = type;
    return 0;
  }

  override describeTask(tid: number, pid: number, name: StringId, time: number): void {
    if (this.described.isRepeated(tid, pid, name)) return;
    this.entries.set([Entry.Task, tid, pid, name], this.entryCount);
    this.entryCount += 4;
    this.times[this.timeCount++] = time;
  }
}

export class LineScanner {
  private readonly sink = new ListingSink();
  private readonly writer: DialectWriter;
  private readonly heading = new Heading();
  private sentStrings = 0;
  private isUnitless = false;

  constructor(private readonly text: EventText) {
    this.writer = writerFor(text, this.sink, '');
  }

  async scan(part: Part, memory: ArrayBufferLike): Promise<ScannedPart> {
    const { sink } = this;
    sink.startPart(part.from, memory);
    const rest = await this.list(part);
    const newStrings = sink.strings.from(this.sentStrings);
    this.sentStrings += newStrings.length;
    return {
      entries: sink.entries.subarray(0, sink.entryCount),
      times: sink.times.subarray(0, sink.timeCount),
      baseNs: sink.clock.baseNs,
      typeNames: [...sink.typeNames],
      newStrings,
      rest,
    };
  }

  /** Returns what it has left. */
  private async list(part: Part): Promise<ScannedPart['rest']> {
    const { sink } = this;
    let [deferred, linesBefore] = [0, 0];
    for await (const line of streamLines(this.text.source, { ...part, linesBefore }, CHUNK_BYTES)) {
      while (line.next()) {
        if (sink.isFull || deferred === MAX_DEFERRED_LINES)
          return { from: line.offset, linesBefore: line.number - 1 };
        sink.latestType = undefined;
        const { entryCount, timeCount } = sink;
        if (this.takes(line)) {
          line.passTo(this.writer.inParts?.plainLines);
          continue;
        }
        Object.assign(sink, { entryCount, timeCount });
        deferred++;
        sink.defer(line, line.number - 1);
      }
      linesBefore = line.number;
    }
    return { from: part.to, linesBefore };
  }

  /** Whether the line was blank, or a plain event that taught the writer nothing new. */
  private takes(line: Lines): boolean {
    const { sink, heading, writer } = this;
    if (line.start === line.end) return !line.tooLong;
    const isEvent =
      line.terminated && !isComment(line) && HEADING_PARSERS[this.text.dialect](line, heading);
    if (!isEvent || heading.eventStart === heading.eventEnd) return false;
    const isNewlyUnitless = heading.unitless && !this.isUnitless;
    this.isUnitless ||= heading.unitless;
    const { pluginStates } = sink.facts;
    const typeCount = sink.typeNames.length;
    return (
      writer.writeEvent(line, heading) &&
      sink.latestType !== undefined &&
      !sink.stacks.samplings.has(sink.latestType.id) &&
      !isNewlyUnitless &&
      sink.facts.pluginStates === pluginStates &&
      sink.typeNames.length === typeCount
    );
  }
}

export function scanningThread(open: (handle: unknown) => ByteSource): JobRunners['scan'] {
  let scanner: LineScanner | undefined;
  let turns: Promise<unknown> = Promise.resolve();
  return ({ handle, layout, ...part }, memory) => {
    // In the order asked, since each answer lists only the strings that are new.
    const scanned = turns.then(() =>
      (scanner ??= new LineScanner({ ...layout, source: open(handle) })).scan(part, memory),
    );
    turns = scanned;
    return scanned;
  };
}
