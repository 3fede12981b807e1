/** Owner words, as the three recipes record them, and the threads that they point to. */
import { State } from '../../base/thread-state';
import { ABSENT, type DeclaredField } from '../../trace/event-kind';
import { BPF_LOCK_BEGIN, OWNER_WORD, OWNER_WORDS, TASK_ADDRESS } from '../../trace/events/locks';
import { SWITCH } from '../../trace/events/sched';
import type { Row, Trace } from '../../trace/trace';
import { countOf, kindAt, kindsByType } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import type { Thread } from '../sched/threads';
import { Holder } from './claim';
import { ownerFieldOf } from './lock-kinds';
import { WordMap, wordOf } from './lock-table';

const FLAG_BITS = 7;
const READER_OWNED = 1;

/** The field in which the event in `row` has the word for a wait with these flags. */
function wordField(trace: Trace, row: Row, flags: number): DeclaredField | undefined {
  const name = ownerFieldOf(flags);
  if (!name || row < 0) return undefined;
  const kind = kindAt(trace, row);
  const plain = kind === OWNER_WORD ? OWNER_WORD : BPF_LOCK_BEGIN;
  const field = kind === OWNER_WORDS ? OWNER_WORDS[name] : plain.word;
  return field.of(trace.events, row) === ABSENT ? undefined : field;
}

export function ownerWordAt(trace: Trace, row: Row, flags: number): bigint | undefined {
  const field = wordField(trace, row, flags);
  return field && wordOf(field.of(trace.events, row), field.low(trace.events, row));
}

/** A thread, and the first time that it was seen at an address. */
interface Tenant {
  thread: Thread;
  ns: number;
}

/** task_addr follows each sched_switch on its CPU, with the address of the task that left. */
function tenantsByAddress({ trace, threads, coverage }: Schedule): WordMap<Tenant[]> {
  const tenants = new WordMap<Tenant[]>();
  if (countOf(trace, TASK_ADDRESS) === 0) return tenants;
  const { type, cpu, tid, time } = trace.events;
  const kinds = kindsByType(trace);
  const firstAfterLoss = new Set(coverage.gaps.map((gap) => gap.nextRow));
  const lastSwitch = new Int32Array(2 ** 16).fill(-1);
  for (const row of trace.order) {
    if (firstAfterLoss.size > 0 && firstAfterLoss.has(row)) lastSwitch[cpu[row]] = -1;
    if (kinds[type[row]] === SWITCH) lastSwitch[cpu[row]] = row;
    if (kinds[type[row]] !== TASK_ADDRESS) continue;
    const left = lastSwitch[cpu[row]];
    lastSwitch[cpu[row]] = -1;
    if (left < 0 || SWITCH.nextTid.of(trace.events, left) !== tid[row]) continue;
    const thread = threads.at(tid[left], time[left]);
    if (!thread) continue;
    const [high, low] = [
      TASK_ADDRESS.prev.of(trace.events, row),
      TASK_ADDRESS.prev.low(trace.events, row),
    ];
    const list = tenants.get(high, low) ?? tenants.set(high, low, []);
    if (list.at(-1)?.thread !== thread) list.push({ thread, ns: time[row] });
  }
  return tenants;
}

export class OwnerWords {
  private readonly tenants: WordMap<Tenant[]>;

  constructor(private readonly schedule: Schedule) {
    this.tenants = tenantsByAddress(schedule);
  }

  /** The thread that the word in `row` names, or a `Holder`. */
  holder(row: Row, flags: number): number {
    const { trace, threads } = this.schedule;
    const { time, type } = trace.events;
    const field = wordField(trace, row, flags);
    if (!field) return Holder.Unknown;
    const low = field.low(trace.events, row);
    // The reader that such a word names may have left long ago.
    if (ownerFieldOf(flags) === 'rwsem' && low & READER_OWNED) return Holder.Readers;
    const thread =
      trace.types[type[row]].kind === BPF_LOCK_BEGIN
        ? threads.at(BPF_LOCK_BEGIN.ownerTid.of(trace.events, row), time[row])
        : this.taskAt(field.of(trace.events, row), low & ~FLAG_BITS, time[row]);
    return thread?.index ?? Holder.Unknown;
  }

  /** A task_struct is used again after its thread dies, and a thread may not have switched out yet. */
  private taskAt(high: number, low: number, ns: number): Thread | undefined {
    const list = this.tenants.get(high, low) ?? [];
    let next = 0;
    for (let end = list.length; next < end;) {
      const middle = (next + end) >>> 1;
      if (list[middle].ns <= ns) next = middle + 1;
      else end = middle;
    }
    const isAlive = (tenant: Tenant | undefined) => {
      const { states, coverage } = this.schedule;
      const slice = tenant ? states.sliceAt(tenant.thread.index, ns) : -1;
      if (!tenant || slice < 0 || states.value[slice] === State.Dead) return false;
      // One that is never seen again may have died on a CPU that was not recorded.
      const isGone =
        states.value[slice] === State.Unknown && states.isLast(tenant.thread.index, slice);
      return !isGone || !coverage.gapWithin(states.startNs(slice), ns);
    };
    if (isAlive(list[next - 1])) return list[next - 1].thread;
    return isAlive(list[next]) ? list[next].thread : undefined;
  }
}
