import { InputError, isInputError } from './input-error';

/** At the peak of a load, with the analysis. docs/performance.md has the measured figure. */
export const BYTES_PER_EVENT = 60;
/** About 3 GB, for where the computer's memory is not known. */
export const DEFAULT_MAX_EVENTS = 50_000_000;
/** Short of the size at which a browser refuses one array. */
export const MAX_EVENTS_IN_PAGE = 150_000_000;
/** Rows and the places of their slots are 32-bit numbers. */
export const HIGHEST_MAX_EVENTS = 250_000_000;

/** The recording does not fit. A part of it may, so whoever shows this offers a LoadFilter. */
export class TooLargeError extends InputError {
  override name = 'TooLargeError';
}

/** Goes by name, as `isInputError` does. */
export function isTooLarge(error: unknown): boolean {
  return error instanceof Error && error.name === 'TooLargeError';
}

/** An allocation that the JavaScript engine refused. */
export function isOutOfMemory(error: unknown): boolean {
  return (
    error instanceof Error &&
    /allocation failed|out of memory/i.test(error.message) &&
    !isInputError(error)
  );
}
