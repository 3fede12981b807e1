import type { LOCK_KINDS } from '../../base/lock-keys';

/** The flags of lock:contention_begin (LCB_F_*). */
export const Flag = { Spin: 1, Read: 2, Write: 4, Rt: 8, PerCpu: 16, Mutex: 32 } as const;

/** How a mutex's wait begins. */
export const SPINNING_MUTEX = Flag.Mutex | Flag.Spin;

/** Stand in for the flags of a wait that is a futex call. */
export const FUTEX_FLAGS = { plain: -1, inheriting: -2, vector: -3 } as const;

export type LockKind = (typeof LOCK_KINDS)[number];

const KINDS = new Map<number, LockKind>([
  [0, 'semaphore'],
  [Flag.Spin, 'spinlock'],
  [Flag.Spin | Flag.Read, 'rwlock'],
  [Flag.Spin | Flag.Write, 'rwlock'],
  [Flag.Read, 'rwsem'],
  [Flag.Write, 'rwsem'],
  [Flag.Rt, 'rtmutex'],
  [Flag.Rt | Flag.Read, 'rwlock-rt'],
  [Flag.Rt | Flag.Write, 'rwlock-rt'],
  [Flag.PerCpu | Flag.Read, 'percpu-rwsem'],
  [Flag.PerCpu | Flag.Write, 'percpu-rwsem'],
  [Flag.Mutex, 'mutex'],
  [Flag.Mutex | Flag.Spin, 'mutex'],
  [FUTEX_FLAGS.plain, 'futex'],
  [FUTEX_FLAGS.inheriting, 'futex'],
  [FUTEX_FLAGS.vector, 'condition'],
]);

export const kindOfFlags = (flags: number): LockKind => KINDS.get(flags) ?? 'unknown';

export function modeOfFlags(flags: number): 'read' | 'write' | null {
  if (flags < 0) return null;
  return flags & Flag.Read ? 'read' : flags & Flag.Write ? 'write' : null;
}

/** The kernel locks whose holder wakes a waiter when it lets go. */
export const isWokenByOwner = (kind: LockKind) =>
  kind === 'mutex' || kind === 'rwsem' || kind === 'rtmutex';

/** Which owner word perf's get_lock_owner reads for these flags. */
export function ownerFieldOf(flags: number): 'mutex' | 'rwsem' | null {
  if (flags > 0 && flags & Flag.Mutex) return 'mutex';
  return flags === Flag.Read || flags === Flag.Write ? 'rwsem' : null;
}
