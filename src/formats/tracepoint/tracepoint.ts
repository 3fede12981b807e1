import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, EventTypeDeclaration } from '../../trace/event-type';
import { SWITCH } from '../../trace/events/sched';
import { UNKNOWN_TID } from '../../trace/trace';
import type { EventFormat } from './event-format';
import type { SlotFiller } from './slot-filler';
import { stateFormatOf } from './state-format';

export const CONTEXT_OF_FLAGS = Uint8Array.from({ length: 256 }, (_, flags) =>
  contextOfFlags(flags),
);

/** How stored records are shown and searched. `addedNames` are fields that the format lacks. */
export type RecordDisplay = Pick<EventTypeDeclaration, 'fields' | 'sieveFor'> & {
  addedNames?: string[];
};

/** One event type, and where its records hold what the sink wants. */
export class Tracepoint {
  readonly type: EventType;
  /** A record any shorter lacks a field that is read. */
  readonly minBytes: number;
  /** Negative where the format lacks the field. */
  readonly tidAt: number;
  readonly flagsAt: number;

  constructor(
    readonly format: EventFormat,
    filler: SlotFiller,
    { addedNames = [], ...display }: RecordDisplay,
  ) {
    const { sink } = filler;
    const byName = new Map(format.fields.map((field) => [field.name, field]));
    this.type = sink.declareType({
      name: format.name,
      fieldNames: [...byName.keys(), ...addedNames],
      hasOnlyNamedFields: true,
      ...display,
    });
    this.tidAt = byName.get('common_pid')?.offset ?? -1;
    this.flagsAt = byName.get('common_flags')?.offset ?? -1;
    const read = this.type.slots.map(({ field }) => byName.get(field)!);
    const ends = read.map(({ offset, size }) => offset + size);
    this.minBytes = Math.max(this.tidAt + 4, this.flagsAt + 1, ...ends);
    filler.plan(this.type, byName);
    if (this.type.kind === SWITCH) sink.facts.stateFormat = stateFormatOf(format.printFormat);
  }

  tid(view: DataView, at: number, little: boolean): number {
    return this.tidAt < 0 ? UNKNOWN_TID : view.getInt32(at + this.tidAt, little);
  }

  contextOf(bytes: Uint8Array, at: number): Context {
    return this.flagsAt < 0 ? Context.Unknown : CONTEXT_OF_FLAGS[bytes[at + this.flagsAt]];
  }
}
