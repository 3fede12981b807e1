import { beginOutput, endOutput } from './aux-area';
import { startHardware, stopHardware } from './hardware';
import { ALERT, FULL, resetHeader, type Ring } from './ring';
import { swapHeader } from './swap';

/** The blocks from the head up to the alert mark. */
function batchOf({ aux }: Ring): number {
  return aux.alertMark - aux.head + 1;
}

/** How many of the `range` free blocks still have the trailer of their last use. */
function unpreparedOf({ aux }: Ring, range: number): number {
  return range - Math.max(0, aux.emptyMark - aux.head + 1);
}

/** cpumsf_pmu_add and aux_output_begin. Sampling is off, so plain stores suffice. */
export function startAux(ring: Ring): 'ok' | 'EINVAL' | 'ENOMEM' {
  const { aux, blocks } = ring;
  const range = beginOutput(ring, true);
  if (range === 0) return 'EINVAL';
  aux.head = aux.auxHead;
  ring.observe?.({ kind: 'begin', range, alertBlock: null });
  if (range === 1) {
    ring.observe?.({ kind: 'no-room' });
    return 'ENOMEM';
  }
  const count = unpreparedOf(ring, range);
  if (count > 0) {
    const first = aux.emptyMark + 1;
    for (let at = first; at < first + count; at++) resetHeader(ring, at % blocks, false);
    aux.emptyMark = aux.head + range - 1;
    ring.observe?.({ kind: 'prepare', block: first % blocks, count });
  }
  aux.alertMark = aux.head + Math.floor(range / 2) - 1;
  const alertBlock = aux.alertMark % blocks;
  ring.flags[alertBlock] |= ALERT;
  startHardware(ring, aux.head % blocks);
  ring.observe?.({ kind: 'start', block: aux.head % blocks, alertBlock });
  return 'ok';
}

/** aux_reset_buffer. `overflow` is the handler's count so far, which aux_set_alert replaces. */
function resetBuffer(ring: Ring, range: number, overflow: number) {
  const { aux, blocks } = ring;
  const count = unpreparedOf(ring, range);
  if (count <= 0 || aux.alertMark <= aux.emptyMark) {
    const block = aux.alertMark % blocks;
    const seen = swapHeader(ring, block, 'aux_set_alert', true);
    overflow = seen.overflow;
    if (seen.full) {
      ring.counts.alreadyFull++;
      ring.observe?.({ kind: 'already-full', block });
      return { armed: false, overflow };
    }
  }
  if (count > 0) {
    for (let at = aux.emptyMark + 1; at <= aux.emptyMark + count; at++) {
      overflow += swapHeader(ring, at % blocks, 'aux_reset_buffer', at === aux.alertMark).overflow;
    }
    aux.emptyMark = aux.head + range - 1;
    ring.observe?.({ kind: 'reset', block: aux.emptyMark % blocks, overflow });
  }
  return { armed: true, overflow };
}

/** hw_collect_aux. */
export function collectAux(ring: Ring): 'ok' | 'disabled' {
  const { aux, counts } = ring;
  endOutput(ring, batchOf(ring), 'alert');
  let overflow = 0;
  for (let range = beginOutput(ring, false); range > 0; range = beginOutput(ring, false)) {
    aux.head = aux.auxHead;
    aux.alertMark = aux.head + Math.max(1, Math.floor(range / 2)) - 1;
    ring.observe?.({ kind: 'begin', range, alertBlock: aux.alertMark % ring.blocks });
    const reset = resetBuffer(ring, range, overflow);
    overflow = reset.overflow;
    if (!reset.armed) {
      endOutput(ring, batchOf(ring), 'already-full');
    } else if (overflow > 0) {
      counts.overflowMessages++;
      endOutput(ring, range, 'overflow');
    } else {
      return 'ok';
    }
  }
  counts.fullMessages++;
  stopHardware(ring);
  return 'disabled';
}

/** cpumsf_pmu_del and aux_output_end. */
export function stopAux(ring: Ring): void {
  const { aux, flags, blocks } = ring;
  stopHardware(ring);
  let full = 0;
  while (full < batchOf(ring) && flags[(aux.head + full) % blocks] & FULL) full++;
  endOutput(ring, full, 'stop');
  const block = aux.alertMark % blocks;
  flags[block] &= ~ALERT;
  ring.observe?.({ kind: 'disarm', block });
}
