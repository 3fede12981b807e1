import { useMemo } from 'react';
import type { AssignPlay } from '../../engine/areas/assign';
import type { AssignStep } from '../../models/counters/assign/steps';
import type { AssignScenario } from '../../scenario/assign';
import { ExampleList } from '../kit/ExampleList';
import { Player } from '../kit/Player';
import { useKeys } from '../kit/use-keys';
import { useWithout } from '../kit/use-without';
import { Hint, StepNote, Verdict, Workbench } from '../kit/Workbench';
import { adjustScenario, useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { Answers } from './Answers';
import { AssignVerdict } from './AssignVerdict';
import styles from './AssignView.module.css';
import { Board } from './Board';
import { apply, toggleEdge, withView } from './edits';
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
  /** The scenario without what only the view needs. */
  model: AssignScenario;
  play: AssignPlay;
  error: string | undefined;
  index: number;
}

function Assignment({ scenario, model, play, error, index }: Props) {
  const { answer: shown = 'kernel', selected: chosen = null } = scenario.view ?? {};
  const select = (event: number | null) =>
    adjustScenario(withView(scenario, { selected: event ?? undefined }));
  const showAnswer = (answer: Algorithm) =>
    adjustScenario(withView(scenario, { answer: answer === 'kernel' ? undefined : answer }));
  const selected = chosen !== null && chosen < scenario.events.length ? chosen : null;
  const step = play.steps[index];
  const marks = useMemo(
    () => [...play.steps.keys()].filter((at) => play.steps[at].kind === 'restore'),
    [play],
  );
  // Another answer stays in the picture only until the step changes.
  const goTo = (target: number) =>
    adjustScenario(withView(scenario, { answer: undefined }), target);
  useKeys({ Escape: () => select(null) });

  return (
    <Workbench
      inputs={
        <>
          <ExampleList examples={EXAMPLES} current={model} />
          <EventEditor {...{ scenario, play, selected }} onSelect={select} />
          <PmuFields scenario={scenario} />
        </>
      }
      details={
        <>
          {error ? (
            <Verdict tone="bad">{error}</Verdict>
          ) : (
            <AssignVerdict {...{ scenario, play }} onExplain={() => goTo(play.steps.length - 1)} />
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
            if (event >= scenario.events.length) return;
            apply(withView(toggleEdge(scenario, event, counter), { selected: event }));
          }}
        />
        <Answers play={play} shown={shown} onShow={showAnswer} />
      </div>
    </Workbench>
  );
}

export default function AssignView() {
  const { scenario, step } = useScenario('assign', EXAMPLES[0].scenario);
  const model = useWithout(scenario, 'view');
  const { value: play, error } = useEngine('assign', 'play', [model]);
  if (!play) return error ? <Verdict tone="bad">{error}</Verdict> : null;
  const index = Math.min(step, play.steps.length - 1);
  return <Assignment {...{ scenario, model, play, error, index }} />;
}
