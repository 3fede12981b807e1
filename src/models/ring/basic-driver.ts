import { startHardware, stopHardware } from './hardware';
import { headerOf, type Ring } from './ring';
import { consumeSlots } from './slots';
import { swapHeader } from './swap';

/** compute_sfb_extent: by the share of samples lost, in percent. */
const EXTENTS = [
  { upToRatio: 5, percent: 0, cap: 0 },
  { upToRatio: 50, percent: 1, cap: 1 },
  { upToRatio: 75, percent: 2, cap: 2 },
  { upToRatio: 100, percent: 3, cap: 3 },
  { upToRatio: 250, percent: 4, cap: 4 },
];
const LARGEST_EXTENT = { percent: 5, cap: 8 };

/** hw_perf_event_update. */
export function updateBasic(ring: Ring, flush: boolean): void {
  let sum = 0;
  let blocks = 0;
  for (let more = true; more; blocks++) {
    const block = ring.next;
    const header = headerOf(ring, block);
    more = header.full;
    if (!more && !flush) {
      ring.observe?.({ kind: 'caught-up', block });
      break;
    }
    sum += header.overflow;
    // A block is only ever written from slot 0 on, so all its entries lie before the first empty one.
    const entries = consumeSlots(ring.slots, block);
    ring.counts.delivered += entries;
    ring.observe?.({ kind: 'collect', block, entries, header });
    swapHeader(ring, block, 'hw_perf_event_update', true);
    ring.next = (block + 1) % ring.blocks;
  }
  if (sum === 0) return;
  const before = ring.overflowAverage;
  ring.overflowAverage = Math.ceil((before + sum) / (1 + blocks));
  ring.observe?.({ kind: 'average', before, sum, blocks, after: ring.overflowAverage });
}

/** sfb_account_overflows, then extend_sampling_buffer. */
export function grow(ring: Ring): void {
  const { setup, blocks, overflowAverage } = ring;
  if (overflowAverage === 0) return;
  const ratio = Math.ceil((100 * overflowAverage * blocks) / setup.frequency);
  const { percent, cap } = EXTENTS.find(({ upToRatio }) => ratio <= upToRatio) ?? LARGEST_EXTENT;
  const wanted = Math.min(cap, Math.ceil((percent * blocks) / 100));
  const added = Math.min(wanted, Math.max(0, setup.maxBlocks - blocks));
  const droppedAlert = added > 0 && ring.alertPending;
  ring.overflowAverage = 0;
  ring.blocks += added;
  if (droppedAlert) ring.alertPending = false;
  ring.observe?.({ kind: 'grow', ratio, wanted, added, droppedAlert });
}

export function startBasic(ring: Ring): void {
  ring.next = 0;
  startHardware(ring, 0);
  ring.observe?.({ kind: 'start', block: 0, alertBlock: null });
  grow(ring);
}

export function stopBasic(ring: Ring): void {
  stopHardware(ring);
  updateBasic(ring, true);
}
