import { Context, contextOfFlags } from '../../base/event-context';
import type { EventType, Field } from '../../trace/event-type';
import { SWITCH, WAKING } from '../../trace/events/sched';
import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_TID } from '../../trace/trace';
import { CompactColumns, SWITCHES, WAKING_FLAGS, WAKINGS } from './compact-columns';
import type { PacketStore } from './packet-store';
import type { SkippedPages } from './skipped-pages';
import type { Wire } from './wire';

/** An offset is a message's number times this, plus an index into its arrays. */
const MAX_ENTRIES = 2 ** 28;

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
  private readonly columns: CompactColumns;
  /** Of the message whose fields were last asked for. */
  private readonly shown: { index: number; columns: CompactColumns };

  constructor(
    private readonly sink: TraceSink,
    private readonly store: PacketStore,
  ) {
    this.columns = new CompactColumns(sink);
    this.shown = { index: -1, columns: new CompactColumns(sink) };
  }

  /** The run holds until the next call. */
  open(message: Wire, offset: number, cpu: number, skips?: SkippedPages): CompactRun {
    this.columns.decode(message);
    const { values, counts } = this.columns;
    const base = (this.offsets.push(offset) - 1) * MAX_ENTRIES;
    const switchTimes = values[SWITCHES.time];
    const wakingTimes = values[WAKINGS.time];
    let switches = 0;
    let wakings = 0;
    return {
      writeBefore: (time) => {
        for (;;) {
          const nextSwitch = switches < counts[SWITCHES.time] ? switchTimes[switches] : Infinity;
          const nextWaking = wakings < counts[WAKINGS.time] ? wakingTimes[wakings] : Infinity;
          if (Math.min(nextSwitch, nextWaking) >= time) return;
          skips?.before(Math.min(nextSwitch, nextWaking));
          if (nextWaking <= nextSwitch) this.writeWaking(wakings++, cpu, base);
          else this.writeSwitch(switches++, cpu, base);
        }
      },
    };
  }

  private writeSwitch(index: number, cpu: number, base: number): void {
    const { sink } = this;
    const { values } = this.columns;
    const type = (this.switchType ??= this.declare('sched_switch', SWITCHES));
    sink.args[SWITCH.prevState.at] = values[SWITCHES.prev_state][index];
    sink.args[SWITCH.nextComm.at] = values[SWITCHES.next_comm][index];
    sink.args[SWITCH.nextTid.at] = values[SWITCHES.next_pid][index];
    sink.args[SWITCH.nextPrio.at] = values[SWITCHES.next_prio][index];
    sink.event(type, values[SWITCHES.time][index], cpu, UNKNOWN_TID, Context.Unknown, base + index);
  }

  private writeWaking(index: number, cpu: number, base: number): void {
    const { sink } = this;
    const { values, counts } = this.columns;
    const type = (this.wakingType ??= this.declare('sched_waking', WAKINGS));
    sink.args[WAKING.comm.at] = values[WAKINGS.comm][index];
    sink.args[WAKING.tid.at] = values[WAKINGS.pid][index];
    sink.args[WAKING.prio.at] = values[WAKINGS.prio][index];
    sink.args[WAKING.targetCpu.at] = values[WAKINGS.target_cpu][index];
    const context =
      index < counts[WAKING_FLAGS] ? contextOfFlags(values[WAKING_FLAGS][index]) : Context.Unknown;
    sink.event(type, values[WAKINGS.time][index], cpu, UNKNOWN_TID, context, base + index);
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
    const { columns } = this.shown;
    if (this.shown.index !== index) columns.decode(this.store.messageAt(this.offsets[index]));
    this.shown.index = index;
    return shown.map(([name, field]) => {
      const value = columns.values[field][offset % MAX_ENTRIES];
      return {
        name,
        value: name.endsWith('comm') ? this.sink.strings.get(value) : `${value}`,
      };
    });
  }
}
