import type { RingOp, RingScenario } from '../../scenario/ring';
import { ScriptField } from '../kit/ScriptField';
import { Term } from '../kit/Term';
import { Section } from '../kit/Workbench';
import { editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';
import { useEngine } from '../worker/use-engine';

const SYNTAX =
  'One op a line: start, sample 37, interrupt, read, read 8, tick, stop. “interrupt 3 before swap 1” lets 3 samples fall between the first load and its swap.';

export function ScriptEditor({ scenario, script }: { scenario: RingScenario; script: RingOp[] }) {
  const formatted = useEngine('ring', 'formatScript', [script]).value;
  return (
    <Section title={<Term hint={SYNTAX}>Script</Term>}>
      <ScriptField
        script={script}
        formatted={formatted}
        parse={(text) => callEngine('ring', 'parseScript', text)}
        onChange={(ops) => editScenario({ ...scenario, script: ops }, { merge: 'script' })}
        rows={9}
        placeholder={'start\nsample 20\ninterrupt\nread'}
      />
    </Section>
  );
}
