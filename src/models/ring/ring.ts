import type { Header, RingEvent } from './events';
import type { Setup } from './setup';
import { createSlots, type FreshSlots } from './slots';

/** Bits of `Ring.flags`: the trailer's f and a. */
export const FULL = 1;
export const ALERT = 2;

function zeroCounts() {
  return {
    produced: 0,
    delivered: 0,
    lost: 0,
    overwritten: 0,
    interrupts: 0,
    swaps: 0,
    retries: 0,
    stale: 0,
    alreadyFull: 0,
    records: 0,
    wakeups: 0,
    overflowMessages: 0,
    fullMessages: 0,
  };
}

export type Counts = ReturnType<typeof zeroCounts>;

/** Positions in AUX mode. They count blocks and never wrap. */
export interface AuxMarks {
  head: number;
  alertMark: number;
  emptyMark: number;
  auxHead: number;
  auxTail: number;
}

/** Plain data apart from `observe`, so that a sweep can fork it with structuredClone. */
export interface Ring {
  readonly setup: Setup;
  blocks: number;
  readonly flags: Uint8Array;
  readonly overflow: Float64Array;
  /** The number of the sample that last closed each block; 0 if none has. */
  readonly closedBy: Float64Array;
  readonly slots: FreshSlots;

  running: boolean;
  alertPending: boolean;
  readonly hardware: { block: number; slot: number };

  /** Basic mode: the driver's TEAR_REG and OVERFLOW_REG. */
  next: number;
  overflowAverage: number;

  readonly aux: AuxMarks;
  handleOpen: boolean;
  /** Perf core's aux_wakeup. */
  woken: number;

  readonly counts: Counts;
  /** Blocks touched so far: the measure of work. */
  visits: number;
  /** Within one op: swap attempts so far, and the samples that fall before each attempt. */
  attempts: number;
  racingSamples?: Map<number, number>;
  observe?: (event: RingEvent) => void;
}

export function createRing(setup: Setup): Ring {
  const { mode, blocks, maxBlocks } = setup;
  const capacity = mode === 'basic' ? Math.max(maxBlocks, blocks) : blocks;
  return {
    setup,
    blocks,
    flags: new Uint8Array(capacity).fill(mode === 'basic' ? ALERT : 0),
    overflow: new Float64Array(capacity),
    closedBy: new Float64Array(capacity),
    slots: createSlots(capacity),
    running: false,
    alertPending: false,
    hardware: { block: 0, slot: 0 },
    next: 0,
    overflowAverage: 0,
    aux: { head: 0, alertMark: 0, emptyMark: blocks - 1, auxHead: 0, auxTail: 0 },
    handleOpen: false,
    woken: 0,
    counts: zeroCounts(),
    visits: 0,
    attempts: 0,
  };
}

export function headerOf({ flags, overflow }: Ring, block: number): Header {
  return {
    full: (flags[block] & FULL) !== 0,
    alert: (flags[block] & ALERT) !== 0,
    overflow: overflow[block],
  };
}

/** Clears f and the overflow count, which is all that the driver ever stores besides a. */
export function resetHeader(ring: Ring, block: number, alert: boolean): void {
  ring.flags[block] = alert ? ALERT : 0;
  ring.overflow[block] = 0;
  ring.visits++;
}

export function unreadBlocks({ aux }: Ring): number {
  return aux.auxHead - aux.auxTail;
}

/** Samples that are in the ring and not yet consumed. */
export function bufferedSamples({ produced, delivered, lost, overwritten }: Counts): number {
  return produced - delivered - lost - overwritten;
}
