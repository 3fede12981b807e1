import { Count } from './batch-layout';
import type { EventBatch } from './event-batch';

const RECENT_BITS = 16;
const GOLDEN_RATIO = 0x9e3779b1 | 0;

/** The same tasks wake and switch in the same ways over and over, so most events can share an earlier one's slots. */
export class SlotSharer {
  /** By a hash of an event's slots: where the last with that hash start in `args`. */
  private readonly recent = new Uint32Array(1 << RECENT_BITS);

  /** Appends the slots that are new, and points `argStart` to each event's. Returns where `args` now ends. */
  store({ slots, argStart, counts }: EventBatch, args: Int32Array): number {
    const { recent } = this;
    const rows = counts[Count.Rows];
    const slotCount = counts[Count.Slots];
    const base = counts[Count.EarlierSlots];
    let argCount = base;
    for (let row = 0, first = 0, end = 0; row < rows; row++, first = end) {
      end = row + 1 < rows ? argStart[row + 1] - base : slotCount;
      let hash = (end - first) << 24;
      for (let slot = first; slot < end; slot++) hash = Math.imul(hash ^ slots[slot], GOLDEN_RATIO);
      hash >>>= 32 - RECENT_BITS;
      let same = first;
      for (let at = recent[hash]; same < end && at < argCount && args[at] === slots[same]; at++)
        same++;
      if (same < end) {
        recent[hash] = argCount;
        for (let slot = first; slot < end; slot++) args[argCount++] = slots[slot];
      }
      argStart[row] = recent[hash];
    }
    return argCount;
  }
}
