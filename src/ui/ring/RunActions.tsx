import type { RingScenario } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { Hint } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { showDrive } from './DrivePicker';
import { withTimed } from './edits';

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
  if (mode === 'basic' && timed.stalls?.some(({ who }) => who === 'reader')) {
    const stalls = timed.stalls.map((stall) => ({ ...stall, who: 'interrupts' as const }));
    return (
      <Button onClick={() => editScenario(withTimed(scenario, { stalls }))}>
        Stall interrupts instead
      </Button>
    );
  }
  return (
    hasLoss && <Button onClick={() => showDrive('sizing')}>Find a size that ends the loss</Button>
  );
}
