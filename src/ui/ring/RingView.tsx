import { ExampleList } from '../kit/ExampleList';
import { Player } from '../kit/Player';
import { useWithout } from '../kit/use-without';
import { Workbench } from '../kit/Workbench';
import { useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { DrivePicker } from './DrivePicker';
import { EXAMPLES } from './examples';
import { HandControls } from './HandControls';
import { RecordingNotes } from './RecordingNotes';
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
  const example = useWithout(scenario, 'view', 'shelved');
  useDroppedMachine(scenario);
  const setup = sizing ? sweep.value?.setup : run.outline?.setup;
  return (
    <Workbench
      inputs={
        <>
          {scenario.recording && <RecordingNotes {...scenario.recording} />}
          <ExampleList examples={EXAMPLES} current={example} />
          {choices && <RingFields {...{ scenario, setup, choices }} />}
          {script && <ScriptEditor {...{ scenario, script }} />}
          {timed && choices && <TimedFields {...{ scenario, timed, choices }} />}
          {sizing && choices && <SizingFields {...{ scenario, sizing, choices }} />}
        </>
      }
      toolbar={
        <>
          <DrivePicker scenario={scenario} />
          {script && run.outline && <HandControls scenario={scenario} outline={run.outline} />}
        </>
      }
      details={
        sizing ? (
          <SizingDetails scenario={scenario} answer={sweep} />
        ) : (
          <RunDetails scenario={scenario} run={run} />
        )
      }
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
      {sizing ? (
        <SizingPicture scenario={scenario} answer={sweep} />
      ) : (
        <RunPicture run={run} onStep={setStep} />
      )}
    </Workbench>
  );
}
