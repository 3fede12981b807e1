// The sizes of s390's sampling ring that its model, its view and the reader of perf.data share.
export const BLOCK_BYTES = 4096;
export const TRAILER_OFFSET = 4032;
export const DEFAULT_FREQUENCY = 4000;
const DEFAULT_AUX_PAGES = 128;

export const MAX_TIME_US = 3600e6;
export const DEFAULT_SIZING_STALL_US = 500_000;
export const MAX_SIZING_STALL_US = 600e6;
export const MAX_SIZING_DELAY_US = 10e6;

export function roundUpToPowerOfTwo(count: number): number {
  return 2 ** Math.ceil(Math.log2(count));
}

/** The AUX area that perf record maps without `-m`. */
export function auxPagesByDefault(frequency = DEFAULT_FREQUENCY): number {
  return roundUpToPowerOfTwo(DEFAULT_AUX_PAGES * Math.ceil(frequency / DEFAULT_FREQUENCY));
}
