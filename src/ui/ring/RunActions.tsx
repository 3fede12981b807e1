import { MAX_TIME_US } from '../../base/ring-sizes';
import type { RingScenario } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { Hint } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { showDrive } from './DrivePicker';
import { withTimed } from './edits';

const AFTER_STALL_US = 250_000;

/** What to do about a timed run's verdict. */
export function RunActions({ scenario, hasLoss }: { scenario: RingScenario; hasLoss: boolean }) {
  const { mode, timed, shelved } = scenario;
  if (!timed) return null;
  if (shelved?.beforeWatch) {
    return (
      <>
        <Hint>
          This is a point of the sweep. Your own size and run come back when you leave it, unless
          you edit this one.
        </Hint>
        <Button onClick={() => showDrive('sizing')}>Back to the sizes</Button>
      </>
    );
  }
  if (hasLoss)
    return <Button onClick={() => showDrive('sizing')}>Find a size that ends the loss</Button>;
  const { stalls = [] } = timed;
  if (mode === 'basic' && stalls.some(({ who }) => who === 'reader')) {
    const converted = stalls.map((stall) => ({ ...stall, who: 'interrupts' as const }));
    return (
      <Button onClick={() => editScenario(withTimed(scenario, { stalls: converted }))}>
        Stall interrupts instead
      </Button>
    );
  }
  const stallsEndUs = Math.max(0, ...stalls.map(({ atUs, forUs }) => atUs + forUs));
  if (stallsEndUs <= timed.durationUs || stallsEndUs > MAX_TIME_US) return null;
  const durationUs = Math.min(stallsEndUs + AFTER_STALL_US, MAX_TIME_US);
  return (
    <Button onClick={() => editScenario(withTimed(scenario, { durationUs }))}>
      Run past the stall
    </Button>
  );
}
