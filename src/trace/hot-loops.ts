/** V8 keeps smaller typed arrays on its heap, where they may move, and so never compiles them as constants. */
export const OFF_HEAP_BYTES = 128;

export const BLOCK_LENGTH = 256;

/**
 * Cuts a long pass into many calls. V8 then compiles `visit` whole and early, with the arrays that it
 * closes over as constants; a loop that is compiled while it runs is slower, and often discarded.
 */
export function inBlocks(length: number, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < length; start += BLOCK_LENGTH) {
    visit(start, Math.min(start + BLOCK_LENGTH, length));
  }
}
