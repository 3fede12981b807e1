import { ByteFinder } from '../byte-finder';
import type { ByteSource } from '../../trace/byte-source';
import type { EventType, Field } from '../../trace/event-type';
import { kindOfName } from '../../trace/event-kinds';
import { PLUGIN_SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { UNKNOWN_TID, type Row } from '../../trace/trace';
import { BodyForm, fieldNamesOf } from './body-form';
import { splitFields } from './fields';
import { Heading, type HeadingParser } from './heading';
import { lineAt, type Lines } from './lines';
import { storeNamedFields } from './named-fields';
import { NO_NAME, PlainLines, type PlainRules } from './plain-lines';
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
  readonly plainLines: PlainLines | undefined;
  readonly took: PlainRules['took'];
  typeNamed(name: string): EventType;
}

export interface PrintedEvent {
  type: EventType;
  forms: BodyForm[];
  /** False where it has no slots, or its dialect's writer fills them. */
  fillsSlots: boolean;
}

export const NO_ROW = -1;

/** `<...>`, `<idle>` and `<123>` from ftrace, and `:123` from perf, stand for a name not known. */
const PLACEHOLDER = /^(<(\.\.\.|idle|\d+)>|:-?\d+)$/;

/** Lines with these are shown otherwise than they are stored: a name as a list of bytes, and a terminal's colours. */
const RESPELLED = ['array[', '\x1b'];

/** What ftrace, trace-cmd and perf have in common: bodies printed from the same formats. */
export class EventWriter {
  private readonly kinds = new Map<string, PrintedEvent>();
  private readonly finder: ByteFinder;
  private plainLines: PlainLines | undefined;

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

  inParts(rules: PlainRules): PartWriter {
    return {
      plainLines: (this.plainLines = PlainLines.of(this.sink, rules)),
      took: rules.took,
      typeNamed: (name) => this.kinds.get(name)!.type,
    };
  }

  /** NO_ROW if the event's fields are needed and are in no known form. */
  write({ type, forms, fillsSlots }: PrintedEvent, line: Lines, heading: Heading): Row {
    const { sink } = this;
    const form = fillsSlots ? matching(forms, line, heading) : undefined;
    if (form) form.store(line, sink);
    else if (
      fillsSlots &&
      !this.storeByName(type, forms, textOf(line.bytes, heading.bodyStart, line.end))
    )
      return NO_ROW;
    if (form?.template === PLUGIN_SWITCH) sink.facts.pluginStates = true;
    const isPlain = type.kind !== SWITCH_RECORD && !sink.stacks.samplings.has(type.id);
    if (isPlain) this.plainLines?.learnEvent(line, heading, type, form);
    const time = sink.clock.fromSeconds(heading.seconds, heading.nanoseconds);
    return sink.event(type, time, heading.cpu, heading.tid, heading.context, line.offset);
  }

  /** Passes on what the first columns say about the running task. */
  describeTask(line: Lines, heading: Heading, time: number): void {
    const name = this.nameOfTask(line, heading);
    if (name !== NO_NAME) this.sink.describeTask(heading.tid, heading.pid, name, time);
    this.plainLines?.learnColumns(line, heading, name);
  }

  private nameOfTask({ bytes }: Lines, { tid, pid, taskStart, taskEnd }: Heading): StringId {
    if (tid <= 0) return NO_NAME;
    const { strings } = this.sink;
    let name = strings.internBytes(bytes, taskStart, taskEnd);
    const isOdd = bytes[taskStart] === Char.Less || bytes[taskStart] === Char.Colon;
    if (isOdd && PLACEHOLDER.test(strings.get(name))) name = 0;
    return name === 0 && pid === UNKNOWN_TID ? NO_NAME : name;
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
