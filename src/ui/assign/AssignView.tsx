import { useMemo, useState } from 'react';
import type { AssignPlay } from '../../engine/areas/assign';
import type { AssignStep } from '../../models/counters/assign/steps';
import type { AssignScenario } from '../../scenario/assign';
import { ExampleList } from '../kit/ExampleList';
import { Player } from '../kit/Player';
import { useKeys } from '../kit/use-keys';
import { Hint, StepNote, Verdict, Workbench } from '../kit/Workbench';
import { useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { Answers } from './Answers';
import { AssignVerdict } from './AssignVerdict';
import styles from './AssignView.module.css';
import { Board } from './Board';
import { apply, toggleEdge } from './edits';
import { EventEditor } from './EventEditor';
import { EXAMPLES } from './examples';
import { type Algorithm, answerFrame, stepFrame } from './frame';
import { PmuFields } from './PmuFields';
import { Budget, Stack, StepsByDepth } from './SearchState';

function captionOf(play: AssignPlay, step: AssignStep, shown: Algorithm): string {
  if (shown === 'greedy') return 'Where greedy ends';
  if (shown === 'optimal') return 'The most events that fit at once';
  if (step.kind !== 'failure') return play.scenario.title ?? "The kernel's search";
  return play.proof
    ? 'The proof: the marked events cannot all fit'
    : 'The solution that the search did not reach';
}

interface Props {
  scenario: AssignScenario;
  play: AssignPlay;
  error: string | undefined;
  index: number;
  onStep: (step: number) => void;
}

function Assignment({ scenario, play, error, index, onStep }: Props) {
  const [chosen, select] = useState<number | null>(null);
  // Another answer stays in the picture only until the step changes.
  const [aside, setAside] = useState<{ algorithm: Algorithm; index: number }>();
  const shown = aside?.index === index ? aside.algorithm : 'kernel';
  const selected = chosen !== null && chosen < scenario.events.length ? chosen : null;
  const step = play.steps[index];
  const marks = useMemo(
    () => [...play.steps.keys()].filter((at) => play.steps[at].kind === 'restore'),
    [play],
  );
  const goTo = (target: number) => {
    setAside(undefined);
    onStep(target);
  };
  useKeys({ Escape: () => select(null) });

  return (
    <Workbench
      inputs={
        <>
          <ExampleList examples={EXAMPLES} current={scenario} />
          <EventEditor {...{ scenario, play, selected }} onSelect={select} />
          <PmuFields scenario={scenario} />
        </>
      }
      details={
        <>
          {error ? (
            <Verdict tone="bad">{error}</Verdict>
          ) : (
            <AssignVerdict play={play} onExplain={() => goTo(play.steps.length - 1)} />
          )}
          <StepNote source={step.fn}>{step.text}</StepNote>
          <Stack play={play} step={step} />
          <Budget play={play} step={step} />
          {play.events.some(({ overlap }) => overlap) && <StepsByDepth play={play} />}
        </>
      }
      player={
        <Player
          count={play.steps.length}
          step={index}
          onStep={goTo}
          marks={marks}
          markName="backtrack"
        />
      }
    >
      <div className={styles.stage}>
        <header>
          <h2>{captionOf(play, step, shown)}</h2>
          <Hint>
            {selected === null
              ? 'Click an event to edit it, or an edge to remove it.'
              : 'Click a counter to allow or forbid it.'}
          </Hint>
        </header>
        <Board
          play={play}
          frame={shown === 'kernel' ? stepFrame(play, step) : answerFrame(play, shown)}
          selected={selected !== null && selected < play.events.length ? selected : null}
          onSelect={select}
          onToggleEdge={(event, counter) => {
            select(event);
            apply(toggleEdge(play.scenario, event, counter));
          }}
        />
        <Answers play={play} shown={shown} onShow={(algorithm) => setAside({ algorithm, index })} />
      </div>
    </Workbench>
  );
}

export default function AssignView() {
  const { scenario, step, setStep } = useScenario('assign', EXAMPLES[0].scenario);
  const { value: play, error } = useEngine('assign', 'play', [scenario]);
  if (!play) return error ? <Verdict tone="bad">{error}</Verdict> : null;
  const index = Math.min(step, play.steps.length - 1);
  return <Assignment {...{ scenario, play, error, index }} onStep={setStep} />;
}
