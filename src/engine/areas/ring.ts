import { MACHINE_PRESETS } from '../../models/ring/machines';
import { outlineOf, type Outline } from '../../models/ring/outline';
import { createPlayback, frameAt, type Frame, type Playback } from '../../models/ring/playback';
import { reportScript, reportSetup, reportTotals } from '../../models/ring/report';
import { resolveSetup } from '../../models/ring/setup';
import { sizeRing } from '../../models/ring/sizing';
import { missedBy, runTimed, TIMED_DEFAULTS } from '../../models/ring/timed';
import { parseWith } from '../../scenario/parse';
import {
  MAX_BLOCKS,
  MAX_STALLS,
  ringSchema,
  type RingScenario,
  type Sizing,
} from '../../scenario/ring';

export { parseMachine } from '../../models/ring/machine-text';
export { formatScript, parseScript } from '../../models/ring/script-text';

/** What `perfloupe run` prints. */
export function run(scenario: RingScenario) {
  const { script = [], timed, sizing } = scenario;
  const setup = resolveSetup(scenario);
  if (sizing) return { setup: reportSetup(setup), sizing: sizeRing(scenario, sizing) };
  if (!timed) return reportScript(setup, script);
  const drive = runTimed(setup, timed);
  return {
    setup: reportSetup(setup),
    totals: reportTotals(drive.ring),
    timed: { disabledAtUs: drive.disabledAtUs, missed: missedBy(drive, timed.durationUs) },
  };
}

let latest: { key: string; playback: Playback } | undefined;

/** The player asks for one frame after another of the same scenario. */
function playbackOf(scenario: RingScenario): Playback {
  const key = JSON.stringify(scenario);
  if (latest?.key !== key)
    latest = { key, playback: createPlayback(parseWith(ringSchema, scenario)) };
  return latest.playback;
}

export function outline(scenario: RingScenario): Outline {
  return outlineOf(playbackOf(scenario), scenario.timed);
}

/** The ring at one position of the player, with the table entries and trailer of the `picked` block. */
export function frame(scenario: RingScenario, position: number, picked: number | null): Frame {
  return frameAt(playbackOf(scenario), position, picked);
}

export function sweep(edited: RingScenario, sizing: Sizing) {
  const scenario = parseWith(ringSchema, { ...edited, sizing });
  return { setup: resolveSetup(scenario), ...sizeRing(scenario, sizing) };
}

/** What the view's fields offer. */
export function choices() {
  return {
    machines: MACHINE_PRESETS,
    defaults: TIMED_DEFAULTS,
    maxBlocks: MAX_BLOCKS,
    maxStalls: MAX_STALLS,
  };
}

export type Sweep = ReturnType<typeof sweep>;
export type Choices = ReturnType<typeof choices>;
