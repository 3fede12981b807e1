import { Segmented } from '../kit/fields';
import { Player } from '../kit/Player';
import { useWithout } from '../kit/use-without';
import { Verdict, Workbench } from '../kit/Workbench';
import { editScenario, useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { Comparison } from './Comparison';
import { ComparisonVerdict, CostModel } from './ComparisonDetails';
import { withComparison } from './edits';
import { EXAMPLES } from './examples';
import { Inputs } from './Inputs';
import { StepDetails } from './StepDetails';
import { StepsPicture, useSteps } from './Steps';

const PICTURES = [
  { value: 'steps', label: 'Step through' },
  { value: 'compare', label: 'Compare designs' },
] as const;

export default function ThreadsView() {
  const [first] = EXAMPLES;
  const { scenario, step, setStep } = useScenario('threads', first.scenario, first.step);
  const costs = scenario.compare;
  const model = useWithout(scenario, 'scriptText', 'shelved', 'view');
  const steps = useSteps(scenario, model, step);
  const comparison = useEngine('threads', 'compare', costs ? [model] : null);
  const designs = comparison.value?.designs;

  const show = (picture: string) => editScenario(withComparison(scenario, picture === 'compare'));
  const shared = {
    inputs: <Inputs {...{ scenario, step }} />,
    toolbar: (
      <Segmented
        label="Picture"
        options={PICTURES}
        value={costs ? 'compare' : 'steps'}
        onChange={show}
      />
    ),
  };
  if (!costs) {
    const { steps: count = 1, rotationSteps } = steps.outline ?? {};
    return (
      <Workbench
        {...shared}
        details={<StepDetails steps={steps} onStep={setStep} />}
        player={
          <Player {...{ count, step }} onStep={setStep} marks={rotationSteps} markName="rotation" />
        }
      >
        <StepsPicture {...steps} />
      </Workbench>
    );
  }
  return (
    <Workbench
      {...shared}
      details={
        <>
          {comparison.error && <Verdict tone="bad">{comparison.error}</Verdict>}
          {designs ? (
            <ComparisonVerdict designs={designs} />
          ) : (
            <Verdict tone="info">Simulating…</Verdict>
          )}
          <CostModel
            costs={costs}
            onChange={(compare) => editScenario({ ...scenario, compare }, { merge: 'costs' })}
          />
        </>
      }
    >
      {designs && (
        <Comparison designs={designs} shards={scenario.shards} isStale={comparison.pending} />
      )}
    </Workbench>
  );
}
