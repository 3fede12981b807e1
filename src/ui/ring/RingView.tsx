import { ExampleList } from '../kit/ExampleList';
import { Player } from '../kit/Player';
import { Workbench } from '../kit/Workbench';
import { useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { DrivePicker } from './DrivePicker';
import { EXAMPLES } from './examples';
import { HandControls } from './HandControls';
import { RingFields } from './RingFields';
import { RunDetails } from './RunDetails';
import { RunPicture } from './RunPicture';
import { ScriptEditor } from './ScriptEditor';
import { SizingDetails, SizingFields, SizingPicture } from './Sizing';
import { TimedFields } from './TimedFields';
import { useRun } from './use-run';
import { useDroppedMachine } from './use-dropped-machine';

export default function RingView() {
  const { scenario, step, setStep } = useScenario('ring', EXAMPLES[0].scenario);
  const { script, timed, sizing } = scenario;
  const choices = useEngine('ring', 'choices', []).value;
  const run = useRun(scenario, step, setStep);
  const sweep = useEngine('ring', 'sweep', sizing ? [scenario, sizing] : null);
  useDroppedMachine(scenario);
  const setup = sizing ? sweep.value?.setup : run.outline?.setup;
  return (
    <Workbench
      inputs={
        <>
          <ExampleList examples={EXAMPLES} current={scenario} />
          {choices && <RingFields {...{ scenario, setup, choices }} />}
          {script && <ScriptEditor {...{ scenario, script }} />}
          {timed && choices && <TimedFields {...{ scenario, timed, choices }} />}
          {sizing && choices && <SizingFields {...{ scenario, sizing, choices }} />}
        </>
      }
      toolbar={
        <>
          <DrivePicker scenario={scenario} setup={setup} />
          {script && run.outline && <HandControls scenario={scenario} outline={run.outline} />}
        </>
      }
      details={sizing ? <SizingDetails answer={sweep} /> : <RunDetails run={run} />}
      player={
        !sizing && (
          <Player
            count={run.outline?.positions ?? 1}
            step={step}
            onStep={setStep}
            marks={run.outline?.setbacks}
            markName="setback"
          />
        )
      }
    >
      {sizing ? <SizingPicture answer={sweep} /> : <RunPicture run={run} onStep={setStep} />}
    </Workbench>
  );
}
