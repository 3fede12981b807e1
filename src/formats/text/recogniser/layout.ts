/** The recogniser's memory, as both its sides see it. This file is TypeScript and AssemblyScript at once. */

/** The part of the text at hand. Reads may run 17 bytes past its end. */
export const TEXT = 64;
export const TEXT_BYTES = 1 << 17;
/** The values of the piece that is to be learnt. */
export const VALUES = TEXT + TEXT_BYTES + 64;
/** How the line that ended the last run was cut, by `Cut`. */
export const CUTS = VALUES + 128;
/** For each line of the last run: the words of `Line`, and then the values of its pieces. */
export const LINES = CUTS + 64;
export const LINES_BYTES = 1 << 15;
/** The address of each piece, by its hash. */
export const INDEX = LINES + LINES_BYTES;
export const INDEX_BITS = 17;
export const PIECES = INDEX + (4 << INDEX_BITS);
export const MEMORY_BYTES = 10 << 20;

/** The tag of an event's name. Those of columns are below it, and those of bodies above it or negative. */
export const EVENT_TAG = 32;

/** Offsets in bytes. `End` holds 0 where the run ended for want of text or room. */
export enum Cut {
  Start = 0,
  TimeStart = 4,
  TimeEnd = 8,
  EventEnd = 12,
  End = 16,
}

/** Offsets in bytes. */
export enum Line {
  Seconds = 0,
  Nanoseconds = 8,
  Start = 12,
  Values = 16,
}
