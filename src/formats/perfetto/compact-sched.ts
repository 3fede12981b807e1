import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, Field } from '../../trace/event-type';
import { SWITCH, WAKING } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import type { StringId } from '../../trace/string-table';
import { UNKNOWN_TID } from '../../trace/trace';
import type { PacketStore } from './packet-store';
import type { SkippedPages } from './skipped-pages';
import { BYTES, Malformed, type Wire } from './wire';

/** CompactSched's parallel arrays, by field number. All but the time carry the kernel's names. */
const SWITCHES = { time: 1, prev_state: 2, next_comm: 6, next_pid: 3, next_prio: 4 } as const;
const WAKINGS = { time: 7, comm: 11, pid: 8, prio: 10, target_cpu: 9 } as const;
const NAME_TABLE = 5;
const WAKING_FLAGS = 12;
const LAST_FIELD = 12;
/** An offset is a message's number times this, plus an index into its arrays. */
const MAX_ENTRIES = 2 ** 28;

interface Columns {
  /** By field number. Times are on the trace's clock. */
  numbers: number[][];
  names: StringId[];
}

/** One bundle's switches and wakings, handed out in time order. */
export interface CompactRun {
  /** Writes those before `time`. */
  writeBefore(time: number): void;
}

/** The task that leaves and the waker are not stored: the analysis takes them from the switch before. */
export class CompactSched {
  private readonly offsets: number[] = [];
  private switchType: EventType | undefined;
  private wakingType: EventType | undefined;
  private lastShown: { index: number; columns: Columns } | undefined;

  constructor(
    private readonly sink: TraceSink,
    private readonly store: PacketStore,
  ) {}

  open(message: Wire, offset: number, cpu: number, skips?: SkippedPages): CompactRun {
    const columns = this.decode(message);
    const base = (this.offsets.push(offset) - 1) * MAX_ENTRIES;
    const switchTimes = columns.numbers[SWITCHES.time];
    const wakingTimes = columns.numbers[WAKINGS.time];
    let switches = 0;
    let wakings = 0;
    return {
      writeBefore: (time) => {
        for (;;) {
          const nextSwitch = switches < switchTimes.length ? switchTimes[switches] : Infinity;
          const nextWaking = wakings < wakingTimes.length ? wakingTimes[wakings] : Infinity;
          if (Math.min(nextSwitch, nextWaking) >= time) return;
          skips?.before(Math.min(nextSwitch, nextWaking));
          if (nextWaking <= nextSwitch) this.writeWaking(columns, wakings++, cpu, base);
          else this.writeSwitch(columns, switches++, cpu, base);
        }
      },
    };
  }

  private writeSwitch({ numbers, names }: Columns, index: number, cpu: number, base: number): void {
    const { sink } = this;
    const type = (this.switchType ??= this.declare('sched_switch', SWITCHES));
    sink.args[SWITCH.prevState.at] = numbers[SWITCHES.prev_state][index];
    sink.args[SWITCH.nextComm.at] = names[numbers[SWITCHES.next_comm][index]];
    sink.args[SWITCH.nextTid.at] = numbers[SWITCHES.next_pid][index];
    sink.args[SWITCH.nextPrio.at] = numbers[SWITCHES.next_prio][index];
    sink.event(
      type,
      numbers[SWITCHES.time][index],
      cpu,
      UNKNOWN_TID,
      Context.Unknown,
      base + index,
    );
  }

  private writeWaking({ numbers, names }: Columns, index: number, cpu: number, base: number): void {
    const { sink } = this;
    const type = (this.wakingType ??= this.declare('sched_waking', WAKINGS));
    sink.args[WAKING.comm.at] = names[numbers[WAKINGS.comm][index]];
    sink.args[WAKING.tid.at] = numbers[WAKINGS.pid][index];
    sink.args[WAKING.prio.at] = numbers[WAKINGS.prio][index];
    sink.args[WAKING.targetCpu.at] = numbers[WAKINGS.target_cpu][index];
    const flags = numbers[WAKING_FLAGS];
    const context = index < flags.length ? contextOfFlags(flags[index]) : Context.Unknown;
    sink.event(type, numbers[WAKINGS.time][index], cpu, UNKNOWN_TID, context, base + index);
  }

  private decode(message: Wire): Columns {
    const numbers = Array.from({ length: LAST_FIELD + 1 }, (): number[] => []);
    const names: StringId[] = [];
    while (message.next()) {
      const { field } = message;
      if (field === NAME_TABLE) names.push(this.sink.strings.intern(message.text));
      else if (field > LAST_FIELD) continue;
      else if (message.type !== BYTES) this.append(numbers[field], field, message);
      else {
        for (const packed = message.message(); packed.position < packed.end;) {
          packed.varint();
          this.append(numbers[field], field, packed);
        }
      }
    }
    const areParallel = (fields: Record<string, number>) =>
      Object.values(fields).every((field) => numbers[field].length === numbers[fields.time].length);
    const areNamed = (field: number) => numbers[field].every((index) => names[index] !== undefined);
    if (![SWITCHES, WAKINGS].every(areParallel)) throw new Malformed();
    if (![SWITCHES.next_comm, WAKINGS.comm].every(areNamed)) throw new Malformed();
    return { numbers, names };
  }

  /** The first time is absolute, and each other counts from the one before. */
  private append(column: number[], field: number, wire: Wire): void {
    if (field !== SWITCHES.time && field !== WAKINGS.time) column.push(wire.number);
    else if (column.length > 0) column.push(column[column.length - 1] + wire.number);
    else column.push(this.sink.clock.fromWords(wire.high, wire.low));
  }

  private declare(name: string, fields: Record<string, number>): EventType {
    const shown = Object.entries(fields).filter(([field]) => field !== 'time');
    return this.sink.declareType({
      name,
      fieldNames: shown.map(([field]) => field),
      hasOnlyNamedFields: true,
      fields: (offset) => this.fieldsAt(offset, shown),
      sieveFor: (text) => {
        const { strings } = this.sink;
        const mayShow =
          /^-?\d*$/.test(text) ||
          shown.some(([field]) => field.includes(text)) ||
          strings.some((name) => name.toLowerCase().includes(text));
        return mayShow ? undefined : () => false;
      },
    });
  }

  private fieldsAt(offset: number, shown: [string, number][]): Field[] {
    const index = Math.floor(offset / MAX_ENTRIES);
    if (this.lastShown?.index !== index) {
      this.lastShown = { index, columns: this.decode(this.store.messageAt(this.offsets[index])) };
    }
    const { numbers, names } = this.lastShown.columns;
    return shown.map(([name, field]) => {
      const value = numbers[field][offset % MAX_ENTRIES];
      return {
        name,
        value: name.endsWith('comm') ? this.sink.strings.get(names[value]) : `${value}`,
      };
    });
  }
}
