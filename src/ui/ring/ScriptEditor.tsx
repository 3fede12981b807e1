import type { RingOp, RingScenario } from '../../scenario/ring';
import { ScriptField } from '../kit/ScriptField';
import { Term } from '../kit/Term';
import { Section } from '../kit/Workbench';
import { callEngine } from '../worker/model-engine';

const SYNTAX =
  'One op a line: start, sample 37, interrupt, read, read 8, tick, stop. “interrupt 3 before swap 1” lets 3 samples fall between the first load and its swap.';

export function ScriptEditor({ scenario, script }: { scenario: RingScenario; script: RingOp[] }) {
  return (
    <Section title={<Term hint={SYNTAX}>Script</Term>}>
      <ScriptField
        {...{ scenario, script }}
        format={(ops) => callEngine('ring', 'formatScript', ops)}
        parse={(text) => callEngine('ring', 'parseScript', text)}
        placeholder={'start\nsample 20\ninterrupt\nread'}
      />
    </Section>
  );
}
