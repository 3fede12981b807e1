import { Bookmark, BookmarkX, Check, Undo2, X } from 'lucide-react';
import { counterName, FIRST_FIXED } from '../../base/counter-names';
import { formatCount } from '../../base/units';
import type { AssignPlay } from '../../engine/areas/assign';
import type { AssignStep } from '../../models/counters/assign/steps';
import { Hint, Section } from '../kit/Workbench';
import { apply } from './edits';
import styles from './SearchState.module.css';
import { Word } from './terms';

interface Props {
  play: AssignPlay;
  step: AssignStep;
}

const MOST_PIPS = 32;

function StackSlot({ play, step, level }: Props & { level: number }) {
  const saved = step.stack.at(level);
  const isPassing =
    level === step.stack.length && (step.kind === 'restore' || step.kind === 'drop');
  const { event, counter } = saved ?? (isPassing ? step : { event: null, counter: null });
  if (event === null || counter === null) return <li data-state="empty">empty</li>;
  const state = saved ? 'saved' : step.kind === 'drop' ? 'dropped' : 'popped';
  const Icon = { saved: Bookmark, dropped: BookmarkX, popped: Undo2 }[state];
  return (
    <li key={state} data-state={state}>
      <Icon aria-hidden />
      <code>{play.events[event].name}</code>
      <span>on {counterName(counter)}</span>
      <small>{saved ? `nr_gp ${saved.generalCount}` : state}</small>
    </li>
  );
}

export function Stack({ play, step }: Props) {
  const levels = play.stackDepth + (step.kind === 'drop' ? 1 : 0);
  return (
    <Section title={<Word term="stack">Saved states</Word>}>
      {levels === 0 && <Hint>With no stack, the search is greedy.</Hint>}
      <ol className={styles.stack} aria-label="Saved states, oldest first">
        {Array.from({ length: levels }, (_, level) => (
          <StackSlot key={level} {...{ play, step, level }} />
        ))}
      </ol>
    </Section>
  );
}

/** nr_gp against gpmax, with the units that retries have used up. */
export function Budget({ play, step }: Props) {
  const placed = step.held.filter((counter) => counter >= 0 && counter < FIRST_FIXED).length;
  const wasted = step.generalCount - placed;
  const fillOf = (pip: number) =>
    pip < wasted ? 'retry' : pip < step.generalCount ? 'held' : 'free';
  return (
    <div className={styles.budget}>
      <p>
        <span>
          <Word term="nr_gp" /> <strong>{step.generalCount}</strong> of <Word term="gpmax" />{' '}
          <strong>{play.gpmax}</strong>
        </span>
        {wasted > 0 && <small>{wasted} lost to retries</small>}
      </p>
      {play.gpmax <= MOST_PIPS && (
        <div aria-hidden>
          {Array.from({ length: play.gpmax }, (_, pip) => (
            <i key={pip} data-use={fillOf(pip)} />
          ))}
        </div>
      )}
    </div>
  );
}

export function StepsByDepth({ play }: { play: AssignPlay }) {
  const most = Math.max(...play.byStackDepth.map(({ steps }) => steps));
  return (
    <Section title="Steps by stack depth">
      <div className={styles.depths}>
        {play.byStackDepth.map(({ steps, counters, cutShort }, stackDepth) => {
          const count = `${cutShort ? 'over ' : ''}${formatCount(steps)}`;
          const result = cutShort ? 'stopped' : counters ? 'succeeds' : 'fails';
          return (
            <button
              key={stackDepth}
              aria-pressed={stackDepth === play.stackDepth}
              aria-label={`Depth ${stackDepth}: ${count} steps, ${result}`}
              data-result={result}
              onClick={() => apply({ ...play.scenario, stackDepth })}
            >
              <span>{stackDepth}</span>
              <span>
                <i style={{ width: `${(100 * steps) / most}%` }} />
              </span>
              <span>{count}</span>
              {counters ? <Check aria-hidden /> : cutShort ? <span>?</span> : <X aria-hidden />}
            </button>
          );
        })}
      </div>
    </Section>
  );
}
