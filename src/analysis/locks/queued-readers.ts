/** Readers do not shut a reader out of an rwsem. A writer that waits ahead of it does. */
import { Holder, holderOf, inferredClaim, NO_CLAIM } from './claim';
import { Flag } from './lock-kinds';
import { hasAddress, type Lock } from './lock-table';
import { NO_THREAD, type Wait, type Waits } from './waits';

/** For each read wait, the writer that had waited longest as it began, or NO_THREAD. */
export function writersAhead(waits: Waits, locks: readonly Lock[]): Int32Array {
  const ahead = new Int32Array(waits.count).fill(NO_THREAD);
  const queues: ({ writers: Wait[]; head: number } | undefined)[] = [];
  for (let wait = 0; wait < waits.count; wait++) {
    const lock = waits.lock[wait];
    if (waits.flags[wait] === Flag.Write && hasAddress(locks[lock])) {
      (queues[lock] ??= { writers: [], head: 0 }).writers.push(wait);
    }
    const queue = queues[lock];
    // Behind a writer that holds the lock, a reader would wait anyway.
    if (waits.flags[wait] !== Flag.Read || !queue || holderOf(waits.owner[wait]) >= 0) continue;
    const { writers } = queue;
    while (queue.head < writers.length && waits.endNs(writers[queue.head]) <= waits.beginNs(wait)) {
      queue.head++;
    }
    if (queue.head < writers.length) ahead[wait] = waits.thread[writers[queue.head]];
  }
  return ahead;
}

/** A reader that waits with no writer ahead shows that the guess "held by readers" had gone stale. */
export function dropStaleReaders(waits: Waits, ahead: Int32Array): void {
  for (let wait = 0; wait < waits.count; wait++) {
    const isGuess =
      waits.flags[wait] === Flag.Read && waits.owner[wait] === inferredClaim(Holder.Readers);
    if (isGuess && ahead[wait] === NO_THREAD) waits.owner[wait] = NO_CLAIM;
  }
}
