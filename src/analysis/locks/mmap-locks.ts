/** Each process's mmap_lock lies on the heap, so it has no symbol. Its callers give it away. */
import { functionOf, type Callers } from './callers';
import type { Lock } from './lock-table';
import type { Waits } from './waits';

export const MMAP_LOCK = 'mmap_lock';

/** Functions that take no other rwsem themselves. */
const TAKERS = new Set([
  'do_user_addr_fault',
  'lock_mm_and_find_vma',
  'get_mmap_lock_carefully',
  'upgrade_mmap_lock_carefully',
  'do_page_fault',
  'do_exception',
  'vm_mmap_pgoff',
  '__vm_munmap',
  'do_mprotect_pkey',
  'exit_mm',
  'acct_collect',
  '__access_remote_vm',
  '__mm_populate',
  'mmap_read_lock',
  'mmap_read_lock_killable',
  'mmap_write_lock',
  'mmap_write_lock_killable',
]);
/** Stacks are slow to decode. */
const WAITS_TRIED = 32;

export function findMmapLocks(locks: readonly Lock[], waits: Waits, callers: Callers): void {
  const tried = new Uint8Array(locks.length);
  for (let wait = 0; wait < waits.count; wait++) {
    const lock = locks[waits.lock[wait]];
    if (lock.kind !== 'rwsem' || lock.isMmapLock || tried[lock.index] === WAITS_TRIED) continue;
    tried[lock.index]++;
    lock.isMmapLock = TAKERS.has(functionOf(callers.of(wait) ?? ''));
  }
}
