import { grown } from '../../trace/grow';
import type { Row } from '../../trace/trace';
import type { LockIndex } from './lock-table';
import type { Wait } from './waits';

export const Mark = {
  /** Its first wait began; nothing is known of the time before. */
  First: 0,
  /** A wait ended with the lock taken. */
  Acquired: 1,
  /** A thread woke a waiter, or called the futex's wake. */
  Released: 2,
  /** The owner word was read. */
  Read: 3,
  /** A wait for a mutex began. That shows an owner only if the wait turns out to spin to its end. */
  Spinning: 4,
} as const;

const FIELDS = 6;

/** The moments at which the trace shows something of a lock's holder. Each lock's are in time order. */
export class Marks {
  count = 0;
  private cells = new Int32Array(FIELDS << 10);

  /** `waiters` is how many go on waiting for the lock. */
  add(kind: number, lock: LockIndex, row: Row, holder: number, wait: Wait, waiters: number): void {
    const at = FIELDS * this.count++;
    if (at === this.cells.length) this.cells = grown(this.cells, 2 * at);
    const { cells } = this;
    cells[at] = kind;
    cells[at + 1] = lock;
    cells[at + 2] = row;
    cells[at + 3] = holder;
    cells[at + 4] = wait;
    cells[at + 5] = waiters;
  }

  kind = (mark: number) => this.cells[FIELDS * mark];
  lock = (mark: number) => this.cells[FIELDS * mark + 1];
  row = (mark: number) => this.cells[FIELDS * mark + 2];
  holder = (mark: number) => this.cells[FIELDS * mark + 3];
  /** The wait that ended, was woken or read the word, or NO_WAIT. */
  wait = (mark: number) => this.cells[FIELDS * mark + 4];
  waiters = (mark: number) => this.cells[FIELDS * mark + 5];
}
