import { useRef } from 'react';
import type { Setup } from '../../models/ring/setup';
import type { RingScenario } from '../../scenario/ring';
import { Segmented } from '../kit/fields';
import { editScenario } from '../shell/workspace';

const DRIVES = [
  { value: 'script', label: 'Script' },
  { value: 'timed', label: 'Time' },
  { value: 'sizing', label: 'Size' },
] as const;
type Drive = (typeof DRIVES)[number]['value'];

const FIRST_LAPS = 4;

function driveOf({ script, timed }: RingScenario): Drive {
  if (script) return 'script';
  return timed ? 'timed' : 'sizing';
}

/** The same ring, driven another way. */
function converted(scenario: RingScenario, drive: Drive, setup?: Setup): RingScenario {
  const ring = { ...scenario, script: undefined, timed: undefined, sizing: undefined };
  if (drive === 'script') return { ...ring, script: [] };
  if (drive === 'sizing') {
    // Sizing is for a real machine, so a toy's geometry stays behind.
    const real = { blocks: undefined, samplesPerBlock: undefined, watermark: undefined };
    return { ...ring, ...real, sizing: { stallUs: 500_000 } };
  }
  const lapMs = setup ? (1000 * setup.blocks * setup.samplesPerBlock) / setup.frequency : 250;
  return { ...ring, timed: { durationUs: 1000 * Math.min(Math.ceil(FIRST_LAPS * lapMs), 10_000) } };
}

export function DrivePicker({ scenario, setup }: { scenario: RingScenario; setup?: Setup }) {
  const left = useRef<Partial<Record<Drive, RingScenario>>>({});
  const change = (drive: Drive) => {
    left.current[driveOf(scenario)] = scenario;
    const earlier = left.current[drive];
    const next = earlier
      ? { ...earlier, machine: scenario.machine }
      : converted(scenario, drive, setup);
    editScenario(next, { step: 0 });
  };
  return (
    <Segmented label="Drive by" options={DRIVES} value={driveOf(scenario)} onChange={change} />
  );
}
