// Perf core's side of the AUX area (kernel/events/ring_buffer.c), and its reader.
import type { EndReason } from './events';
import { unreadBlocks, type Ring } from './ring';
import { consumeSlots } from './slots';

/** perf_aux_output_begin. Returns the free blocks, or 0 if it failed. */
export function beginOutput(ring: Ring, starting: boolean): number {
  if (ring.handleOpen) {
    ring.observe?.({ kind: 'begin-nested' });
    return 0;
  }
  const range = ring.blocks - unreadBlocks(ring);
  if (range === 0) {
    ring.counts.wakeups++;
    ring.observe?.({ kind: 'begin-full', starting });
  }
  ring.handleOpen = range > 0;
  return range;
}

/** perf_aux_output_end. */
export function endOutput(ring: Ring, count: number, reason: EndReason): void {
  const { aux, counts, setup } = ring;
  const block = aux.auxHead % ring.blocks;
  ring.handleOpen = false;
  aux.auxHead += count;
  if (count > 0) counts.records++;
  const woke = aux.auxHead - ring.woken >= setup.watermark;
  if (woke) {
    ring.woken = aux.auxHead - (aux.auxHead % setup.watermark);
    counts.wakeups++;
  }
  ring.observe?.({ kind: 'end', reason, block, count, woke });
}

export function readBlocks(ring: Ring, limit: number): void {
  const { aux, counts, blocks } = ring;
  const count = Math.min(limit, unreadBlocks(ring));
  const block = aux.auxTail % blocks;
  let fresh = 0;
  for (let at = block; at < block + count; at++) fresh += consumeSlots(ring.slots, at % blocks);
  const stale = count * ring.setup.samplesPerBlock - fresh;
  aux.auxTail += count;
  ring.visits += count;
  counts.delivered += fresh;
  counts.stale += stale;
  ring.observe?.({ kind: 'read', block, count, fresh, stale });
}
