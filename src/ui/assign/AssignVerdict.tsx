import { listOf } from '../../base/units';
import type { AssignPlay } from '../../engine/areas/assign';
import type { Diagnosis } from '../../models/counters/assign/diagnosis';
import type { AssignScenario } from '../../scenario/assign';
import { Button } from '../kit/Button';
import { Verdict } from '../kit/Workbench';
import { apply, withRemedy } from './edits';

function wordsFor(play: AssignPlay, remedy: NonNullable<Diagnosis['remedy']>): string {
  const changes = [
    remedy.flag.length > 0 && (remedy.flag.length > 1 ? 'the flags' : 'the flag'),
    remedy.stackDepth !== play.stackDepth && `a stack of ${remedy.stackDepth}`,
    remedy.maxGeneral !== play.gpmax && `gpmax ${remedy.maxGeneral}`,
  ];
  return `Try it with ${listOf(changes.filter((change) => change !== false))}`;
}

interface Props {
  scenario: AssignScenario;
  play: AssignPlay;
  /** Goes to the step that draws the proof or the missed solution. */
  onExplain: () => void;
}

export function AssignVerdict({ scenario, play, onExplain }: Props) {
  const { kernel, proof, diagnosis, verdict } = play;
  if (kernel.counters) return <Verdict tone="good">{verdict}</Verdict>;
  const remedy = diagnosis?.remedy;
  return (
    <Verdict tone={proof ? 'bad' : 'warn'}>
      <p>
        <strong>{verdict}</strong> {(proof ?? diagnosis)?.message}
      </p>
      <p>
        <Button variant="link" onClick={onExplain}>
          {proof ? 'Show the proof' : 'Show the solution'}
        </Button>
      </p>
      {remedy && (
        <Button variant="link" onClick={() => apply(withRemedy(scenario, remedy))}>
          {wordsFor(play, remedy)}
        </Button>
      )}
    </Verdict>
  );
}
