import type { Outline } from '../../models/ring/outline';
import type { RingOp, RingScenario } from '../../scenario/ring';
import { Button } from '../kit/Button';
import { Hint } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { withOp } from './edits';
import styles from './RunPicture.module.css';

/** Past any run's end; the view then settles on the last step. */
const LAST_STEP = 1_000_000;

interface Control {
  label: string;
  title: string;
  op: RingOp;
  enabled: boolean;
}

function controlsFor({ next, setup }: Outline): Control[] {
  const sample = (label: string, title: string, count: number): Control => ({
    label,
    title,
    op: { op: 'sample', count },
    enabled: next.running && count > 0,
  });
  return [
    next.running
      ? { label: 'Stop', title: 'Schedule the event out', op: { op: 'stop' }, enabled: true }
      : { label: 'Start', title: 'Schedule the event in', op: { op: 'start' }, enabled: true },
    sample('Sample', 'Take one sample', 1),
    sample('Block', 'Take a block’s worth of samples', setup.samplesPerBlock),
    sample('To alert', 'Sample up to the next alert, or to a full block', next.samplesToAlert),
    {
      label: 'Interrupt',
      title: 'Run the handler',
      op: { op: 'interrupt' },
      enabled: next.interrupt,
    },
    setup.mode === 'aux'
      ? {
          label: 'Read',
          title: 'Read all that is published',
          op: { op: 'read' },
          enabled: next.read,
        }
      : { label: 'Tick', title: 'Let the ring grow', op: { op: 'tick' }, enabled: next.running },
  ];
}

export function HandControls({ scenario, outline }: { scenario: RingScenario; outline: Outline }) {
  const append = (op: RingOp) => editScenario(withOp(scenario, op), { step: LAST_STEP });
  return (
    <div className={styles.hand} role="group" aria-label="Add to the script">
      <Hint>Add at the end</Hint>
      {controlsFor(outline).map(({ label, title, op, enabled }, index) => (
        <Button
          key={index}
          title={title}
          aria-disabled={!enabled}
          onClick={() => enabled && append(op)}
        >
          {label}
        </Button>
      ))}
    </div>
  );
}
