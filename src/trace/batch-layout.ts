/** Where an `EventBatch` lies in its memory. This file is TypeScript and AssemblyScript at once. */

export const BATCH_ROWS = 1 << 10;
/** No type is wider. */
export const MAX_SLOTS = 16;

/** The words at address 0. */
export enum Count {
  Rows = 0,
  Slots = 1,
  /** In the columns, before this batch. */
  EarlierRows = 2,
  EarlierSlots = 3,
}

export const TIME = 64;
export const OFFSET = TIME + 8 * BATCH_ROWS;
export const ARG_START = OFFSET + 8 * BATCH_ROWS;
export const TID = ARG_START + 4 * BATCH_ROWS;
export const CPU = TID + 4 * BATCH_ROWS;
export const TYPE = CPU + 2 * BATCH_ROWS;
export const CONTEXT = TYPE + 2 * BATCH_ROWS;
export const SLOTS = CONTEXT + BATCH_ROWS;
/** The rest is the current reader's. */
export const SCRATCH = SLOTS + 4 * MAX_SLOTS * BATCH_ROWS;
export const MEMORY_BYTES = 2 << 20;
