// The worst that one stall can do to a ring of one size.
import type { Stall, Timed } from '../../scenario/ring';
import { unreadBlocks } from './ring';
import type { Setup } from './setup';
import { advance, createDrive, missedBy, timeOfSample, type Drive } from './timed';

/**
 * A calm run repeats only after about N / 2 alerts, too many to follow in a large ring. But while
 * the delays are short beside a batch, its tightest moment comes within the first 22 at every size.
 */
const MIN_PHASES = 24;
const PHASES_TIMES_BLOCKS = 1 << 17;

export interface Trial {
  who: Stall['who'];
  stallUs: number;
  interruptDelayUs: number;
  readerDelayUs: number;
}

export interface SweepPoint {
  blocks: number;
  safe: boolean;
  /** Samples dropped, or not taken by the end of the stall because the event was disabled. */
  lost: number;
  /** The buffer ran full, so the rest of the recording is missing too. */
  disabled: boolean;
  /** The timed run that shows it. */
  timed: Timed;
}

/** Basic mode has recovered once the handler has run. An AUX ring may yet run full in the next lap. */
function aftermathUs(setup: Setup): number {
  return timeOfSample(setup, (setup.mode === 'aux' ? setup.blocks : 2) * setup.samplesPerBlock);
}

/** Stalls a copy of the drive at `atUs`. */
function tryStall(calm: Drive, { who, stallUs, ...delays }: Trial, atUs: number): SweepPoint {
  const drive = structuredClone(calm);
  const { setup, counts } = drive.ring;
  const stall = { who, atUs, forUs: stallUs };
  const durationUs = atUs + stallUs + aftermathUs(setup);
  drive.stalls.push(stall);
  while (advance(drive, durationUs));
  const disabled = drive.disabledAtUs !== null;
  const lost = counts.lost + counts.overwritten + missedBy(drive, atUs + stallUs);
  const timed = { durationUs, ...delays, stalls: [stall] };
  return { blocks: setup.blocks, safe: lost === 0 && !disabled, lost, disabled, timed };
}

/** All that decides how a calm run goes on. */
function phaseOf({ ring, nowUs, handlerDueUs, readerDueUs }: Drive): string {
  const { auxHead, alertMark, emptyMark } = ring.aux;
  const marks = [alertMark, emptyMark, ring.woken].map((mark) => mark - auxHead);
  return [...marks, unreadBlocks(ring), handlerDueUs - nowUs, readerDueUs - nowUs].join();
}

/** The blocks that the hardware can fill before the stalled party must act. */
function slackOf({ ring }: Drive, who: Stall['who']): number {
  return who === 'reader'
    ? ring.blocks - unreadBlocks(ring)
    : ring.aux.emptyMark - ring.aux.alertMark;
}

/** Runs on to each moment at which `who` falls due, until they repeat or the event is disabled. */
function* momentsOf(calm: Drive, who: Stall['who']): Generator<number> {
  const { ring } = calm;
  const dueUs = () => (who === 'reader' ? calm.readerDueUs : calm.handlerDueUs);
  // In basic mode every alert is like the first.
  const limit =
    ring.setup.mode === 'basic' ? 1 : Math.max(MIN_PHASES, PHASES_TIMES_BLOCKS / ring.blocks);
  const phases = new Set<string>();
  for (let lastUs = -1; phases.size < limit && ring.running; lastUs = dueUs()) {
    while (ring.running && (dueUs() === Infinity || dueUs() === lastUs)) advance(calm, Infinity);
    if (phases.has(phaseOf(calm))) return;
    phases.add(phaseOf(calm));
    yield calm.disabledAtUs ?? dueUs();
  }
}

function worseOf(a: SweepPoint, b: SweepPoint): SweepPoint {
  return (a.disabled === b.disabled ? b.lost > a.lost : b.disabled) ? b : a;
}

/**
 * The free space swings from one alert to the next, so it matters when the stall comes. It does most
 * harm when it starts just as its victim is due, at a moment of least slack.
 */
export function worstStall(setup: Setup, trial: Trial): SweepPoint {
  const { who, interruptDelayUs, readerDelayUs } = trial;
  const calm = createDrive(setup, { durationUs: Infinity, interruptDelayUs, readerDelayUs });
  const points: SweepPoint[] = [];
  let leastSlack = Infinity;
  for (const atUs of momentsOf(calm, who)) {
    const slack = slackOf(calm, who);
    if (slack < leastSlack || !calm.ring.running) points.push(tryStall(calm, trial, atUs));
    leastSlack = Math.min(leastSlack, slack);
  }
  return points.reduce(worseOf);
}
