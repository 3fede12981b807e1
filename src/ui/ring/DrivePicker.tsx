import { Segmented } from '../kit/fields';
import { currentOf, editScenario } from '../shell/workspace';
import { driveOf, withDrive, type Drive } from './drives';
import type { RingScenario } from '../../scenario/ring';

const DRIVES = [
  { value: 'script', label: 'Script' },
  { value: 'timed', label: 'Time' },
  { value: 'sizing', label: 'Size' },
] as const;

export function showDrive(drive: Drive): void {
  const place = currentOf('ring');
  if (!place) return;
  const { scenario, step } = withDrive(place, drive);
  editScenario(scenario, { step });
}

export function DrivePicker({ scenario }: { scenario: RingScenario }) {
  return (
    <Segmented label="Drive by" options={DRIVES} value={driveOf(scenario)} onChange={showDrive} />
  );
}
