import * as v from 'valibot';
import { MAX_DRAWN_LOCKS } from '../base/lock-limits';
import { wholeNumber } from './parse';

/** A lock's address, and for a futex its process: `0x5612b9c96200@478`. */
const lockKey = v.pipe(v.string(), v.maxLength(40));

/** The settings of the Locks tab. */
export const lockViewSchema = v.object({
  mode: v.optional(v.picklist(['totals', 'instant'])),
  /** Where the first links stored the view's `cursorNs`. */
  atNs: v.optional(v.pipe(v.number(), v.finite())),
  table: v.optional(v.picklist(['chains', 'locks', 'callers', 'waiters', 'owners', 'waits'])),
  lock: v.optional(lockKey),
  /** The wait that the chosen row leads to, counted from the trace's first. */
  wait: v.optional(wholeNumber(0, 2 ** 31 - 1)),
  /** How many of the heaviest locks are drawn. */
  drawn: v.optional(wholeNumber(1, MAX_DRAWN_LOCKS)),
  /** Locks that are drawn with more of their threads. */
  unfolded: v.optional(v.pipe(v.array(lockKey), v.maxLength(MAX_DRAWN_LOCKS))),
  /** The tables list futexes that are used as conditions too. */
  conditions: v.optional(v.boolean()),
});
export type LockView = v.InferOutput<typeof lockViewSchema>;
