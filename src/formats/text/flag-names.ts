import { ABSENT } from '../../trace/event-kind';
import { ByteMemo } from './byte-memo';
import type { Text } from './words';

/** LCB_F_* of include/trace/events/lock.h, by bit. */
const LOCK_FLAGS = ['SPIN', 'READ', 'WRITE', 'RT', 'PERCPU', 'MUTEX'];
/** The operations of include/uapi/linux/futex.h, by number. */
const FUTEX_OPERATIONS = [
  'WAIT',
  'WAKE',
  'FD',
  'REQUEUE',
  'CMP_REQUEUE',
  'WAKE_OP',
  'LOCK_PI',
  'UNLOCK_PI',
  'TRYLOCK_PI',
  'WAIT_BITSET',
  'WAKE_BITSET',
  'WAIT_REQUEUE_PI',
  'CMP_REQUEUE_PI',
  'LOCK_PI2',
];

const VALUES = new Map([
  ...LOCK_FLAGS.map((name, bit) => [name, 1 << bit] as const),
  ...FUTEX_OPERATIONS.map((name, number) => [`FUTEX_${name}`, number] as const),
  ['FUTEX_PRIVATE_FLAG', 128],
  ['FUTEX_CLOCK_REALTIME', 256],
]);

const memo = new ByteMemo((text) => {
  const parts = text.split('|').map((name) => VALUES.get(name) ?? Number(name));
  return parts.some(Number.isNaN) ? ABSENT : parts.reduce((all, part) => all | part, 0);
});

/** The number that was printed as `SPIN|MUTEX` or `FUTEX_WAIT|FUTEX_PRIVATE_FLAG`. */
export function flagsValue(text: Text, start: number, end: number): number {
  return memo.get(text, start, end);
}
