import { wasmMemory } from '../base/wasm';
import * as layout from './batch-layout';
import { BATCH_ROWS, MAX_SLOTS, MEMORY_BYTES } from './batch-layout';
import { ABSENT } from './event-kind';

/** WebAssembly is little-endian even on s390x, where typed arrays are not. */
const IS_LITTLE_ENDIAN = new Uint8Array(Uint16Array.of(1).buffer)[0] === 1;

/** The latest events, on their way to the columns. A decoder in WebAssembly can add to them. */
export class EventBatch {
  readonly memory = IS_LITTLE_ENDIAN ? wasmMemory(MEMORY_BYTES) : undefined;
  readonly buffer = this.memory?.buffer ?? new ArrayBuffer(MEMORY_BYTES);
  /** By `Count`. */
  readonly counts = new Uint32Array(this.buffer, 0, 4);
  readonly time = new Float64Array(this.buffer, layout.TIME, BATCH_ROWS);
  readonly offsets = new Float64Array(this.buffer, layout.OFFSET, BATCH_ROWS);
  readonly argStart = new Uint32Array(this.buffer, layout.ARG_START, BATCH_ROWS);
  readonly tid = new Int32Array(this.buffer, layout.TID, BATCH_ROWS);
  readonly cpu = new Uint16Array(this.buffer, layout.CPU, BATCH_ROWS);
  readonly type = new Uint16Array(this.buffer, layout.TYPE, BATCH_ROWS);
  readonly context = new Uint8Array(this.buffer, layout.CONTEXT, BATCH_ROWS);
  /** Each is ABSENT until it is written. */
  readonly slots = new Int32Array(this.buffer, layout.SLOTS, MAX_SLOTS * BATCH_ROWS).fill(ABSENT);
}
