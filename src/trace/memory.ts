import { grown, type NumberArray } from './grow';

/** Runs `touchPages` on another thread, without waiting for it. */
export type Prefault = (stretches: Uint8Array[]) => void;

/** Below this, a thread costs more than the page faults that it would take over. */
const LEAST_SHARED_LENGTH = 1 << 19;

interface ArrayType<T> {
  new (lengthOrBuffer: never): T;
  readonly BYTES_PER_ELEMENT: number;
}

/**
 * Exchanges 0 for 0, which faults a page in as a write does, yet cannot undo one. `Atomics.add` would
 * fault twice. Node sends this function to its thread as text, so it may use nothing outside itself.
 */
export function touchPages(stretches: Uint8Array[]): void {
  const PAGE_BYTES = 4096;
  for (const bytes of stretches) {
    // From the end, so that it meets the writer once instead of racing it for each page.
    for (let at = bytes.length - 1; at >= 0; at -= PAGE_BYTES)
      Atomics.compareExchange(bytes, at, 0, 0);
  }
}

/** A load's long arrays. Their page faults take a fifth of it, unless another core has them first. */
export class Memory {
  constructor(private readonly prefault?: Prefault) {}

  array<T extends NumberArray>(Type: ArrayType<T>, length: number): T {
    const isShared = this.prefault !== undefined && length >= LEAST_SHARED_LENGTH;
    const room = isShared ? new SharedArrayBuffer(length * Type.BYTES_PER_ELEMENT) : length;
    return new Type(room as never);
  }

  /** V8 is slow to free shared memory, so an array that keeps growing is shared only once. */
  grown<T extends NumberArray>(array: T, length: number): T {
    if (array.length >= LEAST_SHARED_LENGTH) return grown(array, length);
    const longer = this.array(array.constructor as ArrayType<T>, length);
    longer.set(array);
    return longer;
  }

  /** Announces parts of arrays. They cost memory from now on, even if they are never written. */
  willWrite(parts: NumberArray[]): void {
    const stretches = parts
      .filter(({ buffer }) => !(buffer instanceof ArrayBuffer))
      .map(({ buffer, byteOffset, byteLength }) => new Uint8Array(buffer, byteOffset, byteLength));
    if (stretches.length > 0) this.prefault?.(stretches);
  }
}
