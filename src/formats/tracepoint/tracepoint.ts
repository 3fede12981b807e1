import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, Field } from '../../trace/event-type';
import { Role } from '../../trace/known-events';
import { UNKNOWN_TID } from '../../trace/trace';
import type { EventFormat } from './event-format';
import type { Chunk } from './places';
import { SlotFiller, type Filling } from './slot-filler';
import { stateFormatOf } from './state-format';

/** One event type, and where its records hold what the sink wants. */
export class Tracepoint {
  readonly type: EventType;
  /** A record any shorter lacks a field that is read. */
  readonly minBytes: number;
  /** Left out for a type that has no slots. */
  readonly filler: SlotFiller | undefined;
  private readonly little: boolean;
  private readonly tidAt: number;
  private readonly flagsAt: number;

  constructor(format: EventFormat, filling: Filling, fields: (place: number) => Field[]) {
    const { sink, tracing } = filling;
    const byName = new Map(format.fields.map((field) => [field.name, field]));
    this.little = tracing.little;
    this.type = sink.declareType({ name: format.name, fieldNames: [...byName.keys()], fields });
    this.tidAt = byName.get('common_pid')?.offset ?? -1;
    this.flagsAt = byName.get('common_flags')?.offset ?? -1;
    const read = this.type.slots.map(({ field }) => byName.get(field)!);
    const ends = read.map(({ offset, size }) => offset + size);
    this.minBytes = Math.max(this.tidAt + 4, this.flagsAt + 1, ...ends);
    this.filler = this.type.width > 0 ? new SlotFiller(this.type, byName, filling) : undefined;
    if (this.type.role === Role.Switch) sink.facts.stateFormat = stateFormatOf(format.printFormat);
  }

  tid({ view }: Chunk, at: number): number {
    return this.tidAt < 0 ? UNKNOWN_TID : view.getInt32(at + this.tidAt, this.little);
  }

  contextOf({ bytes }: Chunk, at: number): Context {
    return this.flagsAt < 0 ? Context.Unknown : contextOfFlags(bytes[at + this.flagsAt]);
  }
}
