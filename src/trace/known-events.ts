/**
 * The events that the analysis understands, and which of their fields it needs as numbers.
 * Every reader fills these slots by field name, so a new entry here reaches all formats at once.
 */

/** In a slot whose field the event does not have. */
export const ABSENT = -0x8000_0000;

/**
 * - `int`: a signed 32-bit number.
 * - `word`: 64 bits in two slots, high half first.
 * - `string`: a StringId.
 * - `state`: a raw `prev_state`, or `~id` of the letters that a tool printed for it.
 */
export type SlotKind = 'int' | 'word' | 'string' | 'state';

/** The field's names across tracers, best first. One field fills one slot only. */
type SlotSpec = readonly [kind: SlotKind, ...fields: string[]];

export enum Role {
  Other = 0,
  Switch = 1,
  SwitchRecord = 2,
  Waking = 3,
  Wakeup = 4,
  WakeupNew = 5,
  Migrate = 6,
  Fork = 7,
  NewTask = 8,
  Exit = 9,
  Rename = 10,
  ProcessState = 11,
  PriorityBoost = 12,
  IrqEntry = 13,
  IrqExit = 14,
  SoftIrqEntry = 15,
  SoftIrqExit = 16,
  Marker = 17,
  LockBegin = 18,
  LockEnd = 19,
  FutexEnter = 20,
  FutexExit = 21,
  OwnerWords = 22,
  OwnerWord = 23,
  TaskAddress = 24,
  BpfLockBegin = 25,
  BpfLockEnd = 26,
  MmapLockStart = 27,
  MmapLockReturn = 28,
}

export interface KnownEvent<Name extends string = string> {
  /** Where each slot lies among the event's arguments. */
  readonly at: Readonly<Record<Name, number>>;
  readonly slots: readonly { kind: SlotKind; fields: string[]; at: number }[];
  readonly width: number;
}

function layout<Name extends string>(specs: Record<Name, SlotSpec>): KnownEvent<Name> {
  let width = 0;
  const named = Object.entries<SlotSpec>(specs).map(([name, [kind, ...fields]]) => {
    const at = width;
    width += kind === 'word' ? 2 : 1;
    return { name, kind, fields, at };
  });
  const at = Object.fromEntries(named.map((slot) => [slot.name, slot.at])) as Record<Name, number>;
  return { at, slots: named, width };
}

const NO_SLOTS = layout({});
const TID: SlotSpec = ['int', 'tid', 'pid'];
const COMM: SlotSpec = ['string', 'comm'];
const LOCK: SlotSpec = ['word', 'lock_addr', 'lock'];

export const SWITCH = layout({
  prevTid: ['int', 'prev_tid', 'prev_pid'],
  prevComm: ['string', 'prev_comm'],
  prevPrio: ['int', 'prev_prio'],
  prevState: ['state', 'prev_state'],
  nextTid: ['int', 'next_tid', 'next_pid'],
  nextComm: ['string', 'next_comm'],
  nextPrio: ['int', 'next_prio'],
});
/** perf's `--switch-events`. `out` and `preempt` are 0 or 1; only CPU-wide records name the other task. */
export const SWITCH_RECORD = layout({
  out: ['int', 'out'],
  preempt: ['int', 'preempt'],
  otherTid: ['int', 'next_prev_tid'],
});
export const WAKE = layout({
  tid: TID,
  comm: COMM,
  prio: ['int', 'prio'],
  targetCpu: ['int', 'target_cpu'],
  success: ['int', 'success'],
});
export const MIGRATE = layout({
  tid: TID,
  fromCpu: ['int', 'orig_cpu'],
  toCpu: ['int', 'dest_cpu'],
});
export const FORK = layout({
  childTid: ['int', 'child_tid', 'child_pid'],
  // Only LTTng has both fields, and there `child_pid` is the process.
  childPid: ['int', 'child_pid'],
  childComm: ['string', 'child_comm'],
});
export const NEW_TASK = layout({ tid: TID, comm: COMM, cloneFlags: ['word', 'clone_flags'] });
export const EXIT = layout({ tid: TID, comm: COMM });
export const RENAME = layout({ tid: TID, comm: ['string', 'newcomm'] });
export const PROCESS_STATE = layout({
  tid: ['int', 'tid'],
  pid: ['int', 'pid'],
  comm: ['string', 'name'],
});
export const PRIORITY_BOOST = layout({ tid: TID, newPrio: ['int', 'newprio'] });
export const IRQ_ENTRY = layout({ irq: ['int', 'irq'], name: ['string', 'name', 'reason'] });
export const SOFT_IRQ_ENTRY = layout({ vector: ['int', 'vec'] });
export const MARKER = layout({ text: ['string', 'buf'] });
export const LOCK_BEGIN = layout({ lock: LOCK, flags: ['int', 'flags'] });
export const LOCK_END = layout({ lock: LOCK, ret: ['int', 'ret'] });
/** Of the futex2 calls, none has `op`, futex_wake has `nr`, and futex_waitv has only its list's address. */
export const FUTEX_ENTER = layout({
  address: ['word', 'uaddr', 'waiters'],
  op: ['int', 'op'],
  value: ['int', 'val', 'nr'],
  timeout: ['word', 'utime'],
});
export const FUTEX_EXIT = layout({ ret: ['int', 'ret'] });
export const OWNER_WORDS = layout({
  lock: LOCK,
  flags: ['int', 'flags'],
  mutex: ['word', 'mutex'],
  rwsem: ['word', 'rwsem'],
});
export const OWNER_WORD = layout({ lock: LOCK, word: ['word', 'word'] });
export const TASK_ADDRESS = layout({ prev: ['word', 'prev'] });
export const BPF_LOCK_BEGIN = layout({
  lock: LOCK,
  flags: ['int', 'flags'],
  word: ['word', 'word'],
  ownerTid: ['int', 'owner_tid'],
  ownerComm: ['string', 'owner_comm'],
});

const IRQ_VECTORS = 'local_timer|reschedule|call_function(_single)?|irq_work|x86_platform_ipi|ipi';

const BY_NAME: [RegExp, Role, KnownEvent][] = [
  [/^sched_switch$/, Role.Switch, SWITCH],
  [/^PERF_RECORD_SWITCH(_CPU_WIDE)?$/, Role.SwitchRecord, SWITCH_RECORD],
  [/^sched_waking$/, Role.Waking, WAKE],
  [/^sched_wakeup$/, Role.Wakeup, WAKE],
  [/^sched_wakeup_new$/, Role.WakeupNew, WAKE],
  [/^sched_migrate_task$/, Role.Migrate, MIGRATE],
  [/^sched_process_fork$/, Role.Fork, FORK],
  [/^task_newtask$/, Role.NewTask, NEW_TASK],
  [/^sched_process_exit$/, Role.Exit, EXIT],
  [/^task_rename$/, Role.Rename, RENAME],
  [/^lttng_statedump_process_state$/, Role.ProcessState, PROCESS_STATE],
  [/^sched_pi_setprio$/, Role.PriorityBoost, PRIORITY_BOOST],
  [RegExp(`^(x86_irq_vectors_)?(irq_handler|${IRQ_VECTORS})_entry$`), Role.IrqEntry, IRQ_ENTRY],
  [RegExp(`^(x86_irq_vectors_)?(irq_handler|${IRQ_VECTORS})_exit$`), Role.IrqExit, NO_SLOTS],
  [/^(irq_)?softirq_entry$/, Role.SoftIrqEntry, SOFT_IRQ_ENTRY],
  [/^(irq_)?softirq_exit$/, Role.SoftIrqExit, NO_SLOTS],
  [/^(print|tracing_mark_write)$/, Role.Marker, MARKER],
  [/^(lock_)?contention_begin$/, Role.LockBegin, LOCK_BEGIN],
  [/^(lock_)?contention_end$/, Role.LockEnd, LOCK_END],
  [/^(sys_enter|syscall_entry)_futex(_time32|_wait|_waitv|_wake)?$/, Role.FutexEnter, FUTEX_ENTER],
  [/^(sys|syscall)_exit_futex(_time32|_wait|_waitv|_wake)?$/, Role.FutexExit, FUTEX_EXIT],
  [/^mmap_lock_start_locking$/, Role.MmapLockStart, NO_SLOTS],
  [/^mmap_lock_acquire_returned$/, Role.MmapLockReturn, NO_SLOTS],
  [/^lock_owner$/, Role.OwnerWords, OWNER_WORDS],
  [/^(mutex|read|write)_owner$/, Role.OwnerWord, OWNER_WORD],
  [/^task_addr$/, Role.TaskAddress, TASK_ADDRESS],
  [/^bpf_lock_begin$/, Role.BpfLockBegin, BPF_LOCK_BEGIN],
  [/^bpf_lock_end$/, Role.BpfLockEnd, LOCK_END],
];

export function knownEvent(name: string): { role: Role; layout: KnownEvent } {
  const [, role, found] = BY_NAME.find(([pattern]) => pattern.test(name)) ?? [];
  return { role: role ?? Role.Other, layout: found ?? NO_SLOTS };
}
