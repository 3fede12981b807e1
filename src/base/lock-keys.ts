/** The names that JSON and excerpts have for kinds of lock. */
export const LOCK_KINDS = [
  'mutex',
  'rwsem',
  'spinlock',
  'rwlock',
  'rtmutex',
  'rwlock-rt',
  'percpu-rwsem',
  'semaphore',
  'futex',
  /** A futex that is waited on for news, not for ownership. */
  'condition',
  'unknown',
] as const;

/** By a wait's `Outcome`. */
export const OUTCOME_KEYS = ['open', 'ended', 'failed', 'lost'] as const;
