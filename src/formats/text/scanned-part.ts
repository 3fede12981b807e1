import type { Context } from '../../base/event-context';
import { ABSENT } from '../../trace/event-kind';
import type { EventType } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import type { EventText } from './dialects';
import type { PartWriter } from './event-writer';

/** Whole lines of a text. */
export interface Part {
  from: number;
  to: number;
}

export interface ScanJob extends Part {
  /** `ByteSource.handle` */
  handle: unknown;
  layout: Omit<EventText, 'source'>;
}

/**
 * How an entry begins. Offsets and lines count from the part's start.
 *
 *   a type's id | offset | CPU | tid | context | slots…    and a time
 *   Task        | tid | pid | name                         and a time
 *   Line        | offset | lines before it                 for the reader to read itself
 */
export enum Entry {
  Task = -1,
  Line = -2,
}

/** Ids and times are the scanner's own. */
export interface ScannedPart {
  entries: Int32Array;
  times: Float64Array;
  baseNs: bigint;
  typeNames: string[];
  /** Those that the scanner has met since its last part. */
  newStrings: string[];
  /** What it did not scan. */
  rest: { from: number; linesBefore: number };
}

interface Adopted {
  type: EventType;
  /** A bit for each slot that holds a string's id, and for each that may hold the complement of one. */
  strings: number;
  states: number;
}

/** Writes one scanner's parts to the sink, as if the writer had read their lines. */
export class PartAdopter {
  private readonly types: Adopted[] = [];
  private readonly stringIds: StringId[] = [];

  constructor(
    private readonly sink: TraceSink,
    private readonly writer: PartWriter,
  ) {}

  adopt(
    part: ScannedPart,
    from: number,
    readLine: (offset: number, linesBefore: number) => void,
  ): void {
    const { sink, stringIds, writer } = this;
    const { entries, times } = part;
    const { args } = sink;
    for (const text of part.newStrings) stringIds.push(sink.strings.intern(text));
    // Only once it has an event, since the first time that the clock sees becomes its base.
    let shiftNs: number | undefined;
    for (let at = 0, timeAt = 0; at < entries.length;) {
      const id = entries[at];
      if (id === Entry.Line) {
        readLine(from + entries[at + 1], entries[at + 2]);
        at += 3;
        continue;
      }
      const time = times[timeAt++] + (shiftNs ??= sink.clock.fromBigInt(part.baseNs));
      if (id === Entry.Task) {
        sink.describeTask(entries[at + 1], entries[at + 2], stringIds[entries[at + 3]], time);
        at += 4;
        continue;
      }
      const { type, strings, states } = (this.types[id] ??= this.adoptType(part.typeNames[id]));
      for (let slot = 0; slot < type.width; slot++) {
        const value = entries[at + 5 + slot];
        if (value >= 0) args[slot] = (strings >> slot) & 1 ? stringIds[value] : value;
        else args[slot] = (states >> slot) & 1 && value !== ABSENT ? ~stringIds[~value] : value;
      }
      const cpu = entries[at + 2];
      const context = entries[at + 4] as Context;
      const row = sink.event(type, time, cpu, entries[at + 3], context, from + entries[at + 1]);
      writer.took(row, cpu, context);
      at += 5 + type.width;
    }
  }

  /** The writer knows the name, since a scanner leaves the first line of each type to it. */
  private adoptType(name: string): Adopted {
    const type = this.writer.typeNamed(name);
    const slotsOf = (wanted: string) =>
      type.slots
        .filter(({ kind }) => kind === wanted)
        .reduce((bits, { at }) => bits | (1 << at), 0);
    return { type, strings: slotsOf('string'), states: slotsOf('state') };
  }
}
