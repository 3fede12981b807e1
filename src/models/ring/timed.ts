// Drives a ring by the clock. Times are whole microseconds since the start.
import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { RingOp, Stall, Timed } from '../../scenario/ring';
import { samplesUntilChange } from './hardware';
import { applyOp } from './ops';
import { createRing, unreadBlocks, type Ring } from './ring';
import type { Setup } from './setup';

const MAX_TIMED_OPS = 1_000_000;

export const TIMED_DEFAULTS = {
  interruptDelayUs: 100,
  jitterUs: 0,
  seed: 1,
  readerDelayUs: 1000,
  tickUs: 10_000,
};

/** Plain data apart from `record`, like the ring in it. A due time is Infinity when nothing is due. */
export interface Drive {
  readonly ring: Ring;
  readonly timed: Timed;
  /** In order of their start. */
  readonly stalls: Stall[];
  nowUs: number;
  handlerDueUs: number;
  tickDueUs: number;
  readerDueUs: number;
  /** The blocks that the reader has been copying since `readerDueUs`. */
  copying: number;
  disabledAtUs: number | null;
  ops: number;
  record?: (op: RingOp, atUs: number) => void;
}

export function samplesBy({ machine, interval }: Setup, us: number): number {
  return Math.floor((us * machine.cpuSpeed) / interval);
}

export function timeOfSample({ machine, interval }: Setup, sample: number): number {
  return Math.ceil((sample * interval) / machine.cpuSpeed);
}

/** Even over 0..jitterUs. A hash of the seed and the interrupt's number, so a drive holds no generator. */
function jitterOf({ timed, ring }: Drive): number {
  const { seed = TIMED_DEFAULTS.seed, jitterUs = TIMED_DEFAULTS.jitterUs } = timed;
  let hash = Math.imul(seed, 0x9e3779b1) + ring.counts.interrupts;
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return Math.floor((((hash ^ (hash >>> 16)) >>> 0) / 2 ** 32) * (jitterUs + 1));
}

/** When work that could start at `fromUs` is done, given that none is done in a stall. */
function finishTime({ stalls }: Drive, who: Stall['who'], fromUs: number, workUs = 0): number {
  for (const stall of stalls) {
    if (stall.who !== who || stall.atUs + stall.forUs <= fromUs) continue;
    if (fromUs + workUs < stall.atUs) break;
    workUs -= Math.max(0, stall.atUs - fromUs);
    fromUs = stall.atUs + stall.forUs;
  }
  return fromUs + workUs;
}

/** Applies an op, and schedules what it sets off. */
function act(drive: Drive, op: RingOp): void {
  const { ring, timed, nowUs } = drive;
  if (++drive.ops > MAX_TIMED_OPS) {
    throw new InputError(
      `This timed run takes more than ${formatCount(MAX_TIMED_OPS)} operations. Make it shorter, or lower the frequency.`,
    );
  }
  const { wakeups } = ring.counts;
  if (applyOp(ring, op) === 'disabled') drive.disabledAtUs = nowUs;
  drive.record?.(op, nowUs);
  if (!ring.alertPending) {
    drive.handlerDueUs = Infinity;
  } else if (drive.handlerDueUs === Infinity) {
    const delayUs = timed.interruptDelayUs ?? TIMED_DEFAULTS.interruptDelayUs;
    drive.handlerDueUs = nowUs + delayUs + jitterOf(drive);
  }
  if (ring.counts.wakeups > wakeups && drive.readerDueUs === Infinity) {
    drive.readerDueUs = nowUs + (timed.readerDelayUs ?? TIMED_DEFAULTS.readerDelayUs);
  }
  // A tick does nothing until there is an overflow average, so only that one is played.
  if (ring.overflowAverage === 0) {
    drive.tickDueUs = Infinity;
  } else if (drive.tickDueUs === Infinity) {
    const tickUs = timed.tickUs ?? TIMED_DEFAULTS.tickUs;
    drive.tickDueUs = (Math.floor(nowUs / tickUs) + 1) * tickUs;
  }
}

/** Like perf record: copies all that is published, moves the tail, and sleeps once nothing is new. */
function advanceReader(drive: Drive): void {
  if (drive.copying > 0) act(drive, { op: 'read', blocks: drive.copying });
  drive.copying = unreadBlocks(drive.ring);
  drive.readerDueUs = drive.copying > 0 ? drive.nowUs : Infinity;
}

export function createDrive(setup: Setup, timed: Timed, record?: Drive['record']): Drive {
  const drive: Drive = {
    ring: createRing(setup),
    timed,
    stalls: (timed.stalls ?? []).toSorted((a, b) => a.atUs - b.atUs),
    nowUs: 0,
    handlerDueUs: Infinity,
    tickDueUs: Infinity,
    readerDueUs: Infinity,
    copying: 0,
    disabledAtUs: null,
    ops: 0,
    record,
  };
  act(drive, { op: 'start' });
  return drive;
}

/** Does the next thing that happens by `untilUs`, and says whether there was one. */
export function advance(drive: Drive, untilUs: number): boolean {
  const { ring, timed } = drive;
  const copyUs = Math.ceil((1e6 * drive.copying) / (timed.readerBlocksPerSecond ?? Infinity));
  const handlerUs = finishTime(drive, 'interrupts', drive.handlerDueUs);
  const readerUs = finishTime(drive, 'reader', drive.readerDueUs, copyUs);
  const tickUs = finishTime(drive, 'interrupts', drive.tickDueUs);
  const nextUs = Math.min(handlerUs, readerUs, tickUs, untilUs);
  const samples = ring.running ? samplesBy(ring.setup, nextUs) - ring.counts.produced : 0;
  if (samples > 0) {
    const count = samplesUntilChange(ring, samples);
    drive.nowUs = timeOfSample(ring.setup, ring.counts.produced + count);
    act(drive, { op: 'sample', count });
    return true;
  }
  drive.nowUs = nextUs;
  if (nextUs === handlerUs) act(drive, { op: 'interrupt' });
  else if (nextUs === readerUs) advanceReader(drive);
  else if (nextUs === tickUs) act(drive, { op: 'tick' });
  else return false;
  return true;
}

/** Samples that were due by `us` but never taken, because the event had been disabled. */
export function missedBy({ ring, disabledAtUs }: Drive, us: number): number {
  if (disabledAtUs === null) return 0;
  return Math.max(0, samplesBy(ring.setup, us) - ring.counts.produced);
}

/** A whole recording: start, run for the duration, stop, and read what is left. */
export function runTimed(setup: Setup, timed: Timed, record?: Drive['record']): Drive {
  const drive = createDrive(setup, timed, record);
  while (advance(drive, timed.durationUs));
  if (drive.ring.running) act(drive, { op: 'stop' });
  if (unreadBlocks(drive.ring) > 0) act(drive, { op: 'read' });
  return drive;
}
