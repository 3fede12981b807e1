// Script, Time and Size drive one ring. A scenario holds the drive on show, and shelves the others.
import { isSameJson, withoutUnset } from '../../base/json-values';
import {
  DEFAULT_SIZING_STALL_US,
  MAX_SIZING_DELAY_US,
  MAX_SIZING_STALL_US,
} from '../../base/ring-sizes';
import type { SweepPoint } from '../../models/ring/sweep';
import type { RingScenario, Sizing, Stall, Timed } from '../../scenario/ring';

export type Drive = 'script' | 'timed' | 'sizing';
type Mode = RingScenario['mode'];
type Shelf = NonNullable<RingScenario['shelved']>;

export interface RingPlace {
  scenario: RingScenario;
  step: number;
}

const FIRST_DURATION_US = 1e6;
const CALM_START_US = 250_000;
const STEP_KEYS = { script: 'scriptStep', timed: 'timedStep' } as const;

export function driveOf({ script, timed }: RingScenario): Drive {
  if (script) return 'script';
  return timed ? 'timed' : 'sizing';
}

export function withShelf(scenario: RingScenario, change: Shelf): RingScenario {
  return { ...scenario, shelved: withoutUnset({ ...scenario.shelved, ...change }) };
}

/** Stalls that overlap or touch hold their victim up as one. */
function longestStallUs(stalls: Stall[], victim: Stall['who']): number {
  let [longest, fromUs, toUs] = [0, 0, -1];
  for (const { who, atUs, forUs } of stalls.toSorted((a, b) => a.atUs - b.atUs)) {
    if (who !== victim) continue;
    if (atUs > toUs) fromUs = atUs;
    toUs = Math.max(toUs, atUs + forUs);
    longest = Math.max(longest, toUs - fromUs);
  }
  return longest;
}

export function sizingDelays({ interruptDelayUs, readerDelayUs }: Partial<Timed>) {
  const capped = (us?: number) => us && Math.min(us, MAX_SIZING_DELAY_US);
  return withoutUnset({
    interruptDelayUs: capped(interruptDelayUs),
    readerDelayUs: capped(readerDelayUs),
  });
}

/** Size starts from the run's worst stall, and its delays. */
export function sizingForRun(run: Timed | undefined, mode: Mode): Sizing {
  const readerUs = longestStallUs(run?.stalls ?? [], 'reader');
  const interruptsUs = longestStallUs(run?.stalls ?? [], 'interrupts');
  // An AUX ring has half as much slack for interrupts as for the reader.
  const isInterrupts = interruptsUs > 0 && (mode === 'basic' || 2 * interruptsUs >= readerUs);
  const stallUs = (isInterrupts ? interruptsUs : readerUs) || DEFAULT_SIZING_STALL_US;
  return {
    stallUs: Math.min(stallUs, MAX_SIZING_STALL_US),
    ...(isInterrupts && { who: 'interrupts' }),
    ...sizingDelays(run ?? {}),
  };
}

/** Time starts from the stall that Size was given. */
export function runForSizing(sizing: Sizing | undefined, mode: Mode): Timed {
  if (!sizing) return { durationUs: FIRST_DURATION_US };
  const { stallUs, who = mode === 'aux' ? 'reader' : 'interrupts', ...delays } = sizing;
  const stalls = [{ who, atUs: CALM_START_US, forUs: stallUs }];
  return { durationUs: FIRST_DURATION_US + stallUs, ...delays, stalls };
}

/** A drive that the user has not set up follows from the others. */
function derived(drive: Drive, { timed, sizing }: Shelf, mode: Mode) {
  if (drive === 'script') return [];
  return drive === 'timed' ? runForSizing(sizing, mode) : sizingForRun(timed, mode);
}

/** Shelves every drive. A watched point of the sweep gives way to the user's own size and run. */
function shelveAll({ scenario, step }: RingPlace) {
  const { script, timed, sizing, shelved: { beforeWatch, ...shelved } = {}, ...ring } = scenario;
  const drive = driveOf(scenario);
  if (beforeWatch) {
    const { blocks, ...run } = beforeWatch;
    return { ring: { ...ring, blocks }, shelf: { ...shelved, ...run } as Shelf };
  }
  const stepped = drive === 'sizing' ? {} : { [STEP_KEYS[drive]]: step || undefined };
  return { ring, shelf: { ...shelved, ...stepped, [drive]: script ?? timed ?? sizing } as Shelf };
}

/** The same ring, driven another way. */
export function withDrive(place: RingPlace, drive: Drive): RingPlace {
  const { ring, shelf } = shelveAll(place);
  const all: Shelf = { ...shelf, [drive]: shelf[drive] ?? derived(drive, shelf, ring.mode) };
  const left = driveOf(place.scenario);
  // Settings that Size only took from the run are not kept, so that they go on following it.
  const followsRun =
    left === 'sizing' && isSameJson(all.sizing, all.timed && derived(left, all, ring.mode));
  if (left !== drive && (followsRun || (left === 'script' && all.script?.length === 0)))
    delete all[left];
  const scenario = { ...ring, [drive]: all[drive] };
  const step = drive === 'sizing' ? 0 : (all[STEP_KEYS[drive]] ?? 0);
  delete all[drive];
  if (drive !== 'sizing') delete all[STEP_KEYS[drive]];
  return { scenario: withShelf(scenario, all), step };
}

/** Plays a point of the sweep. Leaving it brings back the user's own size and run. */
export function withWatch(scenario: RingScenario, point: SweepPoint): RingScenario {
  const { sizing, blocks, shelved: { timed, timedStep, ...shelved } = {}, ...ring } = scenario;
  const watched = { ...ring, blocks: point.blocks, timed: point.timed };
  return withShelf(watched, { ...shelved, sizing, beforeWatch: { blocks, timed, timedStep } });
}

/** A run in which nothing is held up would not show that the size is enough, so it gets Size's stall. */
function runToWatch({ mode, sizing, shelved: { timed } = {} }: RingScenario): Timed | undefined {
  if (!timed || timed.stalls?.length || timed.jitterUs || timed.readerBlocksPerSecond) return timed;
  const { stalls, durationUs } = runForSizing(sizing, mode);
  return { ...timed, stalls, durationUs: Math.max(durationUs, timed.durationUs) };
}

/** Gives the ring the advised size, and runs it by time. */
export function withAdvice(scenario: RingScenario, blocks: number): RingPlace {
  const resized = withShelf(
    { ...scenario, blocks },
    { basicBlocks: undefined, timed: runToWatch(scenario), timedStep: undefined },
  );
  return withDrive({ scenario: resized, step: 0 }, 'timed');
}
