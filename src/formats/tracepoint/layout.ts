/** What `records.as.ts` shares with the readers. This file is TypeScript and AssemblyScript at once. */
import { SCRATCH } from '../../trace/batch-layout';

/** This much stays in the processor's cache between its copy and its decoding. */
export const STAGED_BYTES = 1 << 17;
export const STAGE = SCRATCH;
/** With room for a ring buffer's page of 64 KiB. */
export const STAGE_CAPACITY = STAGED_BYTES + (1 << 16);

/** `NameCache`: four words of name, and then its id. */
export const NAMES = STAGE + STAGE_CAPACITY;
export const NAME_BYTES = 16;
export const NAME_BITS = 14;
export const NAME_WORDS = 5;

/** perf's `Tasks`: a tid, its pid and its global tid. */
export const TASKS = NAMES + 4 * (NAME_WORDS << NAME_BITS);
export const TASK_SLOTS = 1 << 16;

/** trace-cmd's `Entries`: the latest row of each context. */
export const LATEST_ROWS = TASKS + 12 * TASK_SLOTS;
/** The context of each value of `common_flags`, in a byte. */
export const CONTEXTS = LATEST_ROWS + 64;

/** An event's id, and the address of its plan or 0. */
export const IDS = CONTEXTS + 256;
export const ID_SLOTS = 1 << 14;
export const PLANS = IDS + 8 * ID_SLOTS;
export const MAX_PLANS = 4096;

/** The words of a plan. Places are in the tracepoint's record, and from `RawAt` on in perf's sample. */
export enum Plan {
  Type,
  Width,
  MinBytes,
  TidAt,
  FlagsAt,
  RawAt,
  TimeAt,
  CpuAt,
  TaskAt,
  /** `copy-steps.ts`. They end with a 0. */
  Steps,
  Words = 32,
}

/** What a step takes from the record. */
export enum Take {
  Word = 1,
  TaskName = 2,
  /** A name, and the tid and priority after it, which go to the slots on either side of the name's. */
  Task = 3,
  /** A field that takes more than a plain copy. The step's offset is its index among those. */
  Odd = 4,
}
