/** Owner words, as the three recipes record them, and the threads that they point to. */
import { State } from '../../base/thread-state';
import * as known from '../../trace/known-events';
import { ABSENT, Role } from '../../trace/known-events';
import type { Row, Trace } from '../../trace/trace';
import { countOf, rolesByType } from '../recorded-events';
import type { Schedule } from '../sched/schedule';
import type { Thread } from '../sched/threads';
import { Holder } from './claim';
import { ownerFieldOf } from './lock-kinds';
import { WordMap, wordOf } from './lock-table';

const FLAG_BITS = 7;
const READER_OWNED = 1;

/** Where in `args` the event in `row` has the word for a wait with these flags, or -1. */
function wordSlot({ events, types }: Trace, row: Row, flags: number): number {
  const field = ownerFieldOf(flags);
  if (!field) return -1;
  const { role } = types[events.type[row]];
  const plain = role === Role.OwnerWord ? known.OWNER_WORD : known.BPF_LOCK_BEGIN;
  const at = role === Role.OwnerWords ? known.OWNER_WORDS.at[field] : plain.at.word;
  const slot = events.argStart[row] + at;
  return events.args[slot] === ABSENT ? -1 : slot;
}

export function ownerWordAt(trace: Trace, row: Row, flags: number): bigint | undefined {
  const slot = row < 0 ? -1 : wordSlot(trace, row, flags);
  return slot < 0 ? undefined : wordOf(trace.events.args[slot], trace.events.args[slot + 1]);
}

/** A thread, and the first time that it was seen at an address. */
interface Tenant {
  thread: Thread;
  ns: number;
}

/** task_addr follows each sched_switch on its CPU, with the address of the task that left. */
function tenantsByAddress({ trace, threads, coverage }: Schedule): WordMap<Tenant[]> {
  const tenants = new WordMap<Tenant[]>();
  if (countOf(trace, Role.TaskAddress) === 0) return tenants;
  const { type, cpu, tid, time, args, argStart } = trace.events;
  const roles = rolesByType(trace);
  const firstAfterLoss = new Set(coverage.gaps.map((gap) => gap.nextRow));
  const lastSwitch = new Int32Array(2 ** 16).fill(-1);
  for (const row of trace.order) {
    if (firstAfterLoss.size > 0 && firstAfterLoss.has(row)) lastSwitch[cpu[row]] = -1;
    if (roles[type[row]] === Role.Switch) lastSwitch[cpu[row]] = row;
    if (roles[type[row]] !== Role.TaskAddress) continue;
    const left = lastSwitch[cpu[row]];
    lastSwitch[cpu[row]] = -1;
    if (left < 0 || args[argStart[left] + known.SWITCH.at.nextTid] !== tid[row]) continue;
    const thread = threads.at(tid[left], time[left]);
    if (!thread) continue;
    const at = argStart[row] + known.TASK_ADDRESS.at.prev;
    const list = tenants.get(args[at], args[at + 1]) ?? tenants.set(args[at], args[at + 1], []);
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
    const { args, argStart, time, type } = trace.events;
    const slot = wordSlot(trace, row, flags);
    if (slot < 0) return Holder.Unknown;
    const low = args[slot + 1];
    // The reader that such a word names may have left long ago.
    if (ownerFieldOf(flags) === 'rwsem' && low & READER_OWNED) return Holder.Readers;
    const thread =
      trace.types[type[row]].role === Role.BpfLockBegin
        ? threads.at(args[argStart[row] + known.BPF_LOCK_BEGIN.at.ownerTid], time[row])
        : this.taskAt(args[slot], low & ~FLAG_BITS, time[row]);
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
