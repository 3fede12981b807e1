import { Hand, Telescope } from 'lucide-react';
import { useEffect, useRef } from 'react';
import { formatCount } from '../../base/units';
import type { RacePlay } from '../../engine/areas/race';
import type { Actor } from '../../models/races/race';
import type { RaceScenario } from '../../scenario/race';
import { Button } from '../kit/Button';
import { ExampleList } from '../kit/ExampleList';
import { Switch } from '../kit/fields';
import { Player, type PlayerControls } from '../kit/Player';
import { Term } from '../kit/Term';
import { useKeys } from '../kit/use-keys';
import { Hint, Section, StepNote, Verdict, Workbench } from '../kit/Workbench';
import { editScenario, openScenario, useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { Decoder } from './Decoder';
import { withFix, withMove, withRace, withRun } from './edits';
import { Endings } from './Endings';
import { EXAMPLES, FIXES, scenarioOf } from './examples';
import { ObservedSleepFacts } from './ObservedSleepFacts';
import { RunMap } from './RunMap';
import { Stage } from './Stage';
import { useQueuedEdits, type QueuedEdit } from './use-queued-edits';

function SurveyVerdict({ play }: { play: RacePlay }) {
  const { bad, interleavings, shortestBad } = play.survey;
  const all = (
    <>
      {formatCount(interleavings)}{' '}
      <Term hint="An order in which the two can make their moves, to the end. The counts depend on how finely the code is cut, and are not probabilities.">
        interleavings
      </Term>
    </>
  );
  return shortestBad === null ? (
    <Verdict tone="good">With the fix, none of the {all} goes wrong.</Verdict>
  ) : (
    <Verdict tone="bad">
      {formatCount(bad)} of the {all} go wrong; the shortest takes {shortestBad.length} moves.
    </Verdict>
  );
}

interface Props {
  scenario: RaceScenario;
  play: RacePlay;
  /** The step asked for, which an answer that is an edit behind may not have yet. */
  step: number;
  onEdit: (edit: QueuedEdit) => void;
  onStep: (step: number) => void;
}

function Explorer({ scenario, play, step, onEdit, onStep }: Props) {
  const player = useRef<PlayerControls>(null);
  const index = Math.min(step, play.steps.length - 1);
  const { text, fn, move, ending } = play.steps[index];
  const marks = [...play.steps.keys()].filter((at) => play.steps[at].move?.harm);

  const { race, observed } = scenario;
  useEffect(() => player.current?.setPlaying(false), [race]);

  const makeMove = (actor: Actor) => {
    player.current?.setPlaying(false);
    onEdit((place, answer) => withMove(place, answer, actor));
  };
  const playRun = (moves: string | undefined) => {
    onEdit((place) => withRun(place, moves));
    player.current?.setPlaying(moves !== '');
  };
  const chooseRace = (example: RaceScenario) => {
    const place = withRace({ scenario, step }, example.race);
    openScenario(place.scenario, place.step);
  };
  useKeys({ a: () => makeMove('A'), b: () => makeMove('B') });

  return (
    <Workbench
      inputs={
        <>
          <ExampleList examples={EXAMPLES} current={scenarioOf(race)} onOpen={chooseRace} />
          <div>
            <Switch
              label={<strong>Upstream fix</strong>}
              value={scenario.fixed}
              onChange={() => onEdit(withFix)}
            />
            <Hint>{FIXES[race]}</Hint>
          </div>
          {race === 'wakeup-state' && observed && <ObservedSleepFacts {...observed} />}
          {race === 'wakeup-state' && (
            <Decoder
              input={scenario.decoder}
              onChange={(decoder) => editScenario({ ...scenario, decoder }, { merge: 'decoder' })}
            />
          )}
        </>
      }
      toolbar={
        <>
          <Button
            variant="primary"
            icon={Telescope}
            title="Try every interleaving, and play the shortest that goes wrong"
            onClick={() => playRun(undefined)}
          >
            Explore
          </Button>
          <Button icon={Hand} onClick={() => playRun('')}>
            Start by hand
          </Button>
          <Hint>
            {scenario.moves !== undefined
              ? 'Pick who moves next, from any step: keys A and B.'
              : play.fixed
                ? 'This is the order of moves that went wrong without the fix.'
                : 'This is the shortest run that goes wrong. Take over at any step.'}
          </Hint>
        </>
      }
      details={
        <>
          <SurveyVerdict play={play} />
          <StepNote source={fn}>
            {move && <strong>{move.line}. </strong>}
            {text}
          </StepNote>
          {ending && <Verdict tone={ending.bad ? 'bad' : 'good'}>{ending.message}</Verdict>}
          {play.refusal && <Verdict tone="warn">{play.refusal}</Verdict>}
          <Section title="All runs">
            <Endings play={play} onPlay={playRun} />
            <RunMap play={play} step={index} />
          </Section>
        </>
      }
      player={
        <Player
          ref={player}
          count={play.steps.length}
          step={index}
          {...{ onStep, marks }}
          markName="wrong turn"
        />
      }
    >
      <Stage {...{ play, index, onStep }} onMove={makeMove} />
    </Workbench>
  );
}

export default function RaceView() {
  const { scenario, step, setStep } = useScenario('race', EXAMPLES[0].scenario);
  const { value: play, question, error } = useEngine('race', 'play', [scenario]);
  const onEdit = useQueuedEdits(question?.[0], play);
  if (error) return <Verdict tone="bad">{error}</Verdict>;
  return play && <Explorer {...{ scenario, play, step, onEdit }} onStep={setStep} />;
}
