/** The largest `assign` scenario. */
export const ASSIGN_LIMITS = {
  general: 16,
  fixed: 16,
  metrics: 8,
  events: 32,
  maxGeneral: 1000,
  stackDepth: 16,
  nameLength: 300,
  /** Looks for a counter in one search. A stack of 2 needs at most (1 + 16 + 16²) × 32. */
  tries: 10_000,
};

/** SCHED_STATES_MAX */
export const KERNEL_STACK_DEPTH = 2;
