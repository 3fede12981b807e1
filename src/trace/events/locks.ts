import { declareEvent } from '../event-kind';

/** Every event of a kernel lock has this first, so LOCK_BEGIN's field reads the address of any. */
const LOCK = ['word', 'lock_addr', 'lock'] as const;
const FLAGS = ['int', 'flags'] as const;
const RETURN = ['int', 'ret'] as const;

export const LOCK_BEGIN = declareEvent({
  name: 'contention_begin',
  aliases: /lock_contention_begin/,
  tags: ['lock'],
  fields: { lock: LOCK, flags: FLAGS },
  forms: ['{lock_addr:hex} (flags={flags:flags})', 'lock_addr={lock_addr:hex} flags={flags}'],
});

export const LOCK_END = declareEvent({
  name: 'contention_end',
  aliases: /lock_contention_end/,
  tags: ['lock'],
  fields: { lock: LOCK, ret: RETURN },
  forms: ['{lock_addr:hex} (ret={ret})', 'lock_addr={lock_addr:hex} ret={ret}'],
});

const FUTEX_FORMS = [
  'uaddr: {uaddr:hex}, op: {op:hex}, val: {val:hex}, utime: {utime:hex},',
  'uaddr: {uaddr:hex}, op: {op:hex}, val: {val:hex},',
  'uaddr: {uaddr:hex}{}, {op:flags}, val: {val}',
  'uaddr: {uaddr:hex} ({}), {op:flags}',
  'op={op:flags} uaddr={uaddr:hex} val={val} utime={utime:hex}',
  'op={op:flags} uaddr={uaddr:hex} val={val}',
  'op={op:flags} uaddr={uaddr:hex}',
  '{}uaddr={uaddr:hex} op={op} val={val} utime={utime:hex}',
  '{}uaddr={uaddr:hex} op={op} val={val}',
];
const FUTEX2_FORMS: Record<string, string[] | undefined> = {
  sys_enter_futex_wait: ['uaddr: {uaddr:hex}, val: {val:hex},', '{}uaddr={uaddr:hex} val={val}'],
  sys_enter_futex_wake: [
    'uaddr: {uaddr:hex}, mask: {mask:hex}, nr: {nr:hex},',
    '{}uaddr={uaddr:hex} {}nr={nr}',
  ],
  sys_enter_futex_waitv: ['waiters: {waiters:hex},', '{}waiters={waiters:hex} '],
};

/** Of the futex2 calls, none has `op`, futex_wake has `nr`, and futex_waitv has only its list's address. */
export const FUTEX_ENTER = declareEvent({
  name: 'sys_enter_futex',
  aliases: /(sys_enter|syscall_entry)_futex(_time32|_wait|_waitv|_wake)?/,
  tags: ['lock', 'call-entry'],
  fields: {
    address: ['word', 'uaddr', 'waiters'],
    op: ['int', 'op'],
    value: ['int', 'val', 'nr'],
    timeout: ['word', 'utime'],
  },
  forms: (name) => FUTEX2_FORMS[name] ?? FUTEX_FORMS,
});

export const FUTEX_EXIT = declareEvent({
  name: 'sys_exit_futex',
  aliases: /(sys|syscall)_exit_futex(_time32|_wait|_waitv|_wake)?/,
  tags: ['lock', 'call-exit'],
  fields: { ret: RETURN },
  forms: ['{}ret={ret}', '{ret:hex}'],
});

export const MMAP_LOCK_START = declareEvent({ name: 'mmap_lock_start_locking', tags: ['lock'] });
export const MMAP_LOCK_RETURN = declareEvent({
  name: 'mmap_lock_acquire_returned',
  tags: ['lock'],
});

/** From the event-probe recipe. */
export const OWNER_WORDS = declareEvent({
  name: 'lock_owner',
  tags: ['lock'],
  fields: { lock: LOCK, flags: FLAGS, mutex: ['word', 'mutex'], rwsem: ['word', 'rwsem'] },
  forms: ['{}lock={lock:hex} flags={flags} mutex={mutex:hex} rwsem={rwsem:hex}'],
});

/** From the kprobe recipe. */
export const OWNER_WORD = declareEvent({
  name: 'mutex_owner',
  aliases: /(read|write)_owner/,
  tags: ['lock'],
  fields: { lock: LOCK, word: ['word', 'word'] },
  forms: ['{}lock={lock:hex} word={word:hex}'],
});

/** Both recipes record it at each switch, to tell which thread an owner word points to. */
export const TASK_ADDRESS = declareEvent({
  name: 'task_addr',
  fields: { prev: ['word', 'prev'] },
  forms: ['{}prev={prev:hex}'],
});

/** From the bpftrace recipe. */
export const BPF_LOCK_BEGIN = declareEvent({
  name: 'bpf_lock_begin',
  tags: ['lock', 'identity'],
  fields: {
    lock: LOCK,
    flags: FLAGS,
    word: ['word', 'word'],
    ownerTid: ['int', 'owner_tid'],
    ownerComm: ['string', 'owner_comm'],
  },
});
export const BPF_LOCK_END = declareEvent({
  name: 'bpf_lock_end',
  tags: ['lock'],
  fields: { lock: LOCK, ret: RETURN },
});
