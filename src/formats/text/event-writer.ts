import type { Context } from '../../base/event-context';
import { ByteFinder } from '../byte-finder';
import type { ByteSource } from '../../trace/byte-source';
import type { EventType, Field } from '../../trace/event-type';
import { kindOfName } from '../../trace/event-kinds';
import { PLUGIN_SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_TID, type Row } from '../../trace/trace';
import { BodyForm, fieldNamesOf } from './body-form';
import { SeenBytes } from './byte-memo';
import { splitFields } from './fields';
import { Heading, type HeadingParser } from './heading';
import { lineAt, type Lines } from './lines';
import { storeNamedFields } from './named-fields';
import { Char, textOf } from './scan';

/** Writes one dialect's lines to the sink. Its methods return false for a line they cannot read. */
export interface DialectWriter {
  /** The format's name, from what the lines so far have shown. */
  readonly format: string;
  writeEvent(line: Lines, heading: Heading): boolean;
  /** A line with no heading, such as a frame of a stack. */
  writeOther(line: Lines): boolean;
  /** Called after the last line. */
  finish?(): void;
  /** Where a plain event's line says all about it, so that other threads can scan parts of the text. */
  readonly inParts?: PartWriter;
}

export interface PartWriter {
  /** The lines that follow may not be those after the last that the writer saw. */
  startPart(): void;
  typeNamed(name: string): EventType;
  /** An event was written in the writer's place. */
  took(row: Row, cpu: number, context: Context): void;
}

export interface PrintedEvent {
  type: EventType;
  forms: BodyForm[];
  /** False where it has no slots, or its dialect's writer fills them. */
  fillsSlots: boolean;
}

export const NO_ROW = -1;

/** A larger table finds more bodies, but misses the processor's cache too often to gain by it. */
const BODY_SLOT_BITS = 13;
const DESCRIBED_TIDS = 1 << 12;
const MAX_BODY_BYTES = 188;
/** Wider events are parsed each time. */
const SLOTS = 8;
/** `<...>`, `<idle>` and `<123>` from ftrace, and `:123` from perf, stand for a name not known. */
const PLACEHOLDER = /^(<(\.\.\.|idle|\d+)>|:-?\d+)$/;

/** Lines with these are shown otherwise than they are stored: a name as a list of bytes, and a terminal's colours. */
const RESPELLED = ['array[', '\x1b'];

/** What ftrace, trace-cmd and perf have in common: bodies printed from the same formats. */
export class EventWriter {
  private readonly kinds = new Map<string, PrintedEvent>();
  /** The columns that last described each task. */
  private readonly described = new Int32Array(DESCRIBED_TIDS);
  /** The same few tasks switch and wake over and over, so most bodies need not be parsed. */
  private readonly seenBodies = new SeenBytes(BODY_SLOT_BITS, MAX_BODY_BYTES);
  private readonly seenSlots = new Int32Array(SLOTS << BODY_SLOT_BITS);

  private readonly finder: ByteFinder;

  /** `source` is for reading single lines again. */
  constructor(
    private readonly sink: TraceSink,
    private readonly source: ByteSource,
    private readonly parseHeading: HeadingParser,
  ) {
    this.finder = new ByteFinder(source);
  }

  /** Give `ownNames` only if `split` shows nothing else that the line lacks. A search can then pass lines over. */
  kind(
    name: string,
    split: (body: string) => Field[] = splitFields,
    ownNames: string[] | undefined = split === splitFields ? [] : undefined,
  ): PrintedEvent {
    let kind = this.kinds.get(name);
    if (!kind) {
      const templates = kindOfName(name).formsOf(name);
      const fieldNames = templates.length > 0 ? templates.flatMap(fieldNamesOf) : undefined;
      const unprinted = ownNames && ['text', ...ownNames, ...(fieldNames ?? [])];
      const type = this.sink.declareType({
        name,
        fieldNames,
        sieveFor: (text) =>
          !unprinted || unprinted.some((field) => field.includes(text))
            ? undefined
            : this.finder.sieveFor(text, ...RESPELLED),
        fields: (offset) => this.fieldsAt(offset, forms, split),
      });
      const forms: BodyForm[] = templates.map((template) => new BodyForm(template, type.slots));
      this.kinds.set(
        name,
        (kind = { type, forms, fillsSlots: type.width > 0 && type.kind !== SWITCH_RECORD }),
      );
    }
    return kind;
  }

  inParts(took: PartWriter['took']): PartWriter {
    return {
      startPart: () => void this.described.fill(0),
      typeNamed: (name) => this.kinds.get(name)!.type,
      took,
    };
  }

  /** NO_ROW if the event's fields are needed and are in no known form. */
  write(kind: PrintedEvent, line: Lines, heading: Heading): Row {
    const { sink } = this;
    if (kind.fillsSlots && !this.fillSlots(kind, line, heading)) return NO_ROW;
    const time = sink.clock.fromSeconds(heading.seconds, heading.nanoseconds);
    return sink.event(kind.type, time, heading.cpu, heading.tid, heading.context, line.offset);
  }

  /** Passes on what the first columns say about the running task. */
  describeTask({ bytes }: Lines, heading: Heading, time: number): void {
    const { tid, pid, taskStart, taskEnd, columnsId } = heading;
    if (tid <= 0 || this.described[tid % DESCRIBED_TIDS] === columnsId) return;
    this.described[tid % DESCRIBED_TIDS] = columnsId;
    const { strings } = this.sink;
    let name = strings.internBytes(bytes, taskStart, taskEnd);
    const isOdd = bytes[taskStart] === Char.Less || bytes[taskStart] === Char.Colon;
    if (isOdd && PLACEHOLDER.test(strings.get(name))) name = 0;
    if (name !== 0 || pid !== UNKNOWN_TID) this.sink.describeTask(tid, pid, name, time);
  }

  private fillSlots({ type, forms }: PrintedEvent, line: Lines, heading: Heading): boolean {
    const { sink, seenBodies, seenSlots } = this;
    const { args } = sink;
    const { width } = type;
    const isSeen = seenBodies.has(line, heading.eventStart, line.end);
    const at = seenBodies.slot * SLOTS;
    if (isSeen) {
      for (let slot = 0; slot < width; slot++) args[slot] = seenSlots[at + slot];
      return true;
    }
    const form = matching(forms, line, heading);
    if (form) form.store(line, sink);
    else if (!this.storeByName(type, forms, textOf(line.bytes, heading.bodyStart, line.end)))
      return false;
    if (form?.template === PLUGIN_SWITCH) sink.facts.pluginStates = true;
    if (width <= SLOTS && seenBodies.add(line, heading.eventStart, line.end)) {
      for (let slot = 0; slot < width; slot++) seenSlots[at + slot] = args[slot];
    }
    return true;
  }

  /** An event that has forms and fits none was likely cut, so it must show all its fields. */
  private storeByName(type: EventType, forms: BodyForm[], body: string): boolean {
    const found = storeNamedFields(type, splitFields(body), this.sink);
    const { fields, tags } = type.kind;
    if (found >= (forms.length > 0 ? fields.length : 1) || tags.includes('optional')) return true;
    this.sink.discardArgs();
    return false;
  }

  private fieldsAt(offset: number, forms: BodyForm[], split: (body: string) => Field[]): Field[] {
    const line = lineAt(this.source, offset);
    const heading = new Heading();
    if (!this.parseHeading(line, heading)) return [];
    const { bytes, end } = line;
    const form = matching(forms, line, heading);
    return form ? form.fields(bytes, end) : split(textOf(bytes, heading.bodyStart, end));
  }
}

function matching(forms: BodyForm[], line: Lines, heading: Heading): BodyForm | undefined {
  for (const form of forms) if (form.match(line, heading.bodyStart, line.end)) return form;
  return undefined;
}
