import type { Context } from '../../base/event-context';
import { wasmMemory, wasmModule } from '../../base/wasm';
import type { EventType } from '../../trace/event-type';
import { SWITCH } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import type { Row } from '../../trace/trace';
import type { BodyForm } from './body-form';
import type { Heading } from './heading';
import type { LineRun, Lines } from './lines';
import {
  Cut,
  CUTS,
  EVENT_TAG,
  Line,
  LINES,
  MEMORY_BYTES,
  TEXT,
  TEXT_BYTES,
  VALUES,
} from './recogniser/layout';
import code from './recogniser/lines.as.ts?wasm';
import { Char } from './scan';
import { findBelow, findByte, type Text } from './words';

/** The values of a line's pieces, as offsets in its entry. */
enum Value {
  Cpu = Line.Values,
  Tid = Cpu + 4,
  Context = Tid + 4,
  Pid = Context + 4,
  Name = Pid + 4,
  Type = Name + 4,
  Slots = Type + 4,
}

/** See `recogniser/`. */
interface Recogniser {
  scan: (at: number, limit: number) => number;
  learn: (
    tag: number,
    start: number,
    end: number,
    first: number,
    count: number,
    nextTag: number,
  ) => void;
}

const recogniserOver = wasmModule<Recogniser>(code);

export const NO_NAME = -1;

/** What differs between the dialects. */
export interface PlainRules {
  /** Whether a line gives its task's name as it was at that time. */
  namesAreTimed: boolean;
  /** Hears of each event that was written in the writer's place. */
  took: (row: Row, cpu: number, context: Context) => void;
}

/**
 * Trace text repeats itself. This reads the lines whose every piece the writer has read before, from
 * what the writer made of it then. It stops at any other line, and learns from that.
 */
export class PlainLines implements LineRun {
  lineCount = 0;
  private readonly recogniser: Recogniser;
  private readonly bytes: Uint8Array;
  private readonly view: DataView;
  private readonly types: EventType[] = [];
  private readonly formTags = new Map<BodyForm | EventType, number>();
  /** The recogniser holds these bytes of `staged`. */
  private staged: Text | undefined;
  private stagedFrom = 0;
  private stagedTo = 0;
  /** In the source: the line that was not known. */
  private missedOffset = -1;

  static of(sink: TraceSink, rules: PlainRules): PlainLines | undefined {
    const memory = wasmMemory(MEMORY_BYTES);
    // V8 refuses SIMD on a CPU without SSE4.1, such as QEMU's default.
    return memory && WebAssembly.validate(code) ? new PlainLines(sink, rules, memory) : undefined;
  }

  private constructor(
    private readonly sink: TraceSink,
    private readonly rules: PlainRules,
    memory: WebAssembly.Memory,
  ) {
    this.recogniser = recogniserOver(memory);
    this.bytes = new Uint8Array(memory.buffer);
    this.view = new DataView(memory.buffer);
  }

  read(text: Text, at: number, end: number, offset: number): number {
    const { view } = this;
    const { scan } = this.recogniser;
    this.lineCount = 0;
    this.missedOffset = -1;
    if (text !== this.staged || at >= this.stagedTo) this.stage(text, at, end);
    for (;;) {
      const shift = this.stagedFrom - TEXT;
      const listEnd = scan(at - shift, this.stagedTo - shift);
      at = view.getInt32(CUTS + Cut.Start, true) + shift;
      if (listEnd > LINES) this.write(listEnd, offset + shift);
      if (view.getInt32(CUTS + Cut.End, true) > 0) this.missedOffset = offset + at;
      if (this.missedOffset >= 0) return at;
      if (listEnd > LINES) continue;
      if (at === this.stagedFrom || this.stagedTo === end) return at;
      this.stage(text, at, end);
    }
  }

  /** From an event whose slots are in `sink.args`, or need no filling if `form` is left out. */
  learnEvent(line: Lines, heading: Heading, type: EventType, form?: BodyForm): void {
    if (!this.isCutAlike(line, heading)) return;
    const { view } = this;
    const { learn } = this.recogniser;
    const [eventEnd, end] = [this.cut(Cut.EventEnd), this.cut(Cut.End)];
    // `A ==> B` has far more spellings than A and B have.
    const isHalved = type.kind === SWITCH;
    const tag = type.width === 0 ? 0 : isHalved ? -this.tagOf(type) : this.tagOf(type);
    this.types[type.id] = type;
    view.setInt32(VALUES, type.id, true);
    learn(EVENT_TAG, this.cut(Cut.TimeEnd), eventEnd, 0, 1, tag);
    if (tag === 0) return;
    for (let slot = 0; slot < type.width; slot++)
      view.setInt32(VALUES + 4 * slot, this.sink.args[slot], true);
    const arrow = isHalved ? findByte(line, heading.eventEnd, line.end, Char.Greater) : line.end;
    if (arrow === line.end) return learn(tag, eventEnd, end, 0, type.width, 0);
    // With a second arrow, another first half could end at that one.
    if (findByte(line, arrow + 1, line.end, Char.Greater) < line.end) return;
    const before = form?.slotsBefore(arrow);
    if (!form || before === undefined) return;
    const middle = eventEnd + arrow + 1 - heading.eventEnd;
    learn(tag, eventEnd, middle, 0, before, this.tagOf(form));
    learn(this.tagOf(form), middle, end, before, type.width - before, 0);
  }

  /** `name` is NO_NAME where the columns say nothing of the task. */
  learnColumns(line: Lines, heading: Heading, name: StringId): void {
    if (!this.isCutAlike(line, heading)) return;
    const { view } = this;
    const { learn } = this.recogniser;
    const { cpu, tid, context, pid, timeStart, timeEnd } = heading;
    const values = [cpu, tid, context, pid, name];
    values.forEach((value, index) => view.setInt32(VALUES + 4 * index, value, true));
    learn(timeEnd - timeStart, this.cut(Cut.Start), this.cut(Cut.TimeStart), 0, values.length, 0);
  }

  private readonly write = (listEnd: number, offset: number): void => {
    const { sink, types, rules, view } = this;
    const { args, clock } = sink;
    let lineCount = 0;
    for (let at = LINES; at < listEnd; lineCount++) {
      const type = types[view.getInt32(at + Value.Type, true)];
      const time = clock.fromSeconds(
        view.getFloat64(at + Line.Seconds, true),
        view.getInt32(at + Line.Nanoseconds, true),
      );
      const cpu = view.getInt32(at + Value.Cpu, true);
      const tid = view.getInt32(at + Value.Tid, true);
      const context = view.getInt32(at + Value.Context, true) as Context;
      for (let slot = 0; slot < type.width; slot++)
        args[slot] = view.getInt32(at + Value.Slots + 4 * slot, true);
      const start = offset + view.getInt32(at + Line.Start, true);
      rules.took(sink.event(type, time, cpu, tid, context, start), cpu, context);
      const name = view.getInt32(at + Value.Name, true);
      if (name !== NO_NAME)
        sink.describeTask(
          tid,
          view.getInt32(at + Value.Pid, true),
          name,
          rules.namesAreTimed ? time : NaN,
        );
      at += Value.Slots + 4 * type.width;
    }
    this.lineCount += lineCount;
  };

  private stage(text: Text, at: number, end: number): void {
    this.staged = text;
    this.stagedFrom = at;
    this.stagedTo = Math.min(at + TEXT_BYTES, end);
    this.bytes.set(text.bytes.subarray(at, this.stagedTo), TEXT);
  }

  private cut(place: Cut): number {
    return this.view.getInt32(CUTS + place, true);
  }

  /** Whether this is the line that was not known, and its parser found the pieces that the recogniser did. */
  private isCutAlike(line: Lines, { timeStart, timeEnd, eventStart, eventEnd }: Heading): boolean {
    if (line.offset !== this.missedOffset) return false;
    const shift = this.cut(Cut.Start) - line.marginStart;
    return (
      line.marginStart >= 0 &&
      this.cut(Cut.TimeStart) === timeStart + shift &&
      this.cut(Cut.TimeEnd) === timeEnd + shift &&
      this.cut(Cut.EventEnd) === eventEnd + shift &&
      // What follows any other name has a say in where it ends.
      line.bytes[eventStart] > Char.Colon &&
      findBelow(line, eventStart, eventEnd, Char.Space + 1) === eventEnd
    );
  }

  private tagOf(owner: BodyForm | EventType): number {
    const { formTags } = this;
    if (!formTags.has(owner)) formTags.set(owner, EVENT_TAG + 1 + formTags.size);
    return formTags.get(owner)!;
  }
}
