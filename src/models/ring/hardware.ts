import { ALERT, FULL, type Ring } from './ring';
import { writeSlots } from './slots';

export function startHardware(ring: Ring, block: number): void {
  ring.hardware.block = block;
  ring.hardware.slot = 0;
  ring.running = true;
}

export function stopHardware(ring: Ring): void {
  const droppedAlert = ring.alertPending;
  ring.running = ring.alertPending = false;
  ring.observe?.({ kind: 'stop', droppedAlert });
}

/** Samples that the hardware can take before it raises an alert or meets a full block; at most `limit`. */
export function samplesUntilChange(ring: Ring, limit: number): number {
  const { flags, hardware, blocks, setup } = ring;
  if (flags[hardware.block] & FULL) return limit;
  let room = -hardware.slot;
  for (let ahead = 0; ahead < blocks && room < limit; ahead++) {
    const blockFlags = flags[(hardware.block + ahead) % blocks];
    if (blockFlags & FULL) break;
    room += setup.samplesPerBlock;
    if (blockFlags & ALERT && !ring.alertPending) break;
  }
  return Math.min(room, limit);
}

/** Works a block at a time, so its cost is bounded by the ring and not by `count`. */
export function takeSamples(ring: Ring, count: number, racing = false): void {
  const { flags, hardware, counts, setup } = ring;
  let stored = 0;
  let closed = 0;
  let overwritten = 0;
  let alertBlock: number | null = null;
  while (stored < count && !(flags[hardware.block] & FULL)) {
    const { block, slot } = hardware;
    hardware.slot = Math.min(slot + count - stored, setup.samplesPerBlock);
    overwritten += writeSlots(ring.slots, block, slot, hardware.slot);
    stored += hardware.slot - slot;
    if (hardware.slot < setup.samplesPerBlock) break;
    flags[block] |= FULL;
    ring.closedBy[block] = counts.produced + stored;
    if (flags[block] & ALERT && !ring.alertPending) {
      ring.alertPending = true;
      alertBlock = block;
    }
    hardware.block = block + 1 === ring.blocks ? 0 : block + 1;
    hardware.slot = 0;
    closed++;
  }
  const lost = count - stored;
  const { block } = hardware;
  ring.overflow[block] += lost;
  ring.visits += closed;
  counts.produced += count;
  counts.lost += lost;
  counts.overwritten += overwritten;
  ring.observe?.({ kind: 'sample', block, stored, closed, lost, overwritten, alertBlock, racing });
}
