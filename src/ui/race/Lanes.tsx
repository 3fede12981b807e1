import type { CSSProperties, ReactNode } from 'react';
import type { RacePlay } from '../../engine/areas/race';
import styles from './Lanes.module.css';

const LOOKS = {
  running: { label: 'running', short: 'run' },
  runnable: { label: 'runnable', short: 'R' },
  sleeping: { label: 'sleeping', short: 'S' },
  wrong: { label: 'runnable: wrong', short: 'R ✕' },
};
const LETTERS_IN_A_COLUMN = 6;

export type Look = keyof typeof LOOKS;

/** A task's state after each step. */
export interface Lane {
  title: string;
  looks: Look[];
}

/** Joins neighbouring steps that look the same; `to` is the first step that does not. */
function stretchesOf(looks: Look[]) {
  const starts = [...looks.keys()].filter((step) => looks[step] !== looks[step - 1]);
  return starts.map((from, nth) => {
    const to = starts.at(nth + 1) ?? looks.length;
    const { label, short } = LOOKS[looks[from]];
    const fits = label.length <= (to - from) * LETTERS_IN_A_COLUMN;
    return { from, to, look: looks[from], label, text: fits ? label : short };
  });
}

const columns = (from: number, to: number) => `${from + 2} / ${to + 2}`;

function Row({ title, children }: { title: string; children: ReactNode }) {
  return (
    <div className={styles.row}>
      <h3>{title}</h3>
      {children}
    </div>
  );
}

interface Props {
  play: RacePlay;
  index: number;
  onStep: (step: number) => void;
  /** More rows on the same axis. */
  lanes?: Lane[];
}

/** The run from left to right, a column a step. */
export function Lanes({ play, index, onStep, lanes = [] }: Props) {
  // A run that is made by hand keeps its columns' width as it grows.
  const count = Math.max(play.steps.length, play.example.length + 1);
  return (
    <div className={styles.lanes} style={{ '--count': count } as CSSProperties}>
      {(['A', 'B'] as const).map((actor) => (
        <Row key={actor} title={play.programs[actor].name}>
          {play.steps.map(
            ({ move, text }, step) =>
              move?.actor === actor && (
                <button
                  key={step}
                  style={{ gridColumn: columns(step, step + 1) }}
                  data-actor={actor}
                  data-harm={move.harm}
                  data-ahead={step > index}
                  aria-current={step === index ? 'step' : undefined}
                  aria-label={`Step ${step}: ${move.line}`}
                  title={text}
                  onClick={() => onStep(step)}
                >
                  {move.line}
                </button>
              ),
          )}
        </Row>
      ))}
      {lanes.map(({ title, looks }) => (
        <Row key={title} title={title}>
          {stretchesOf(looks).map(({ from, to, label, text, look }) => (
            <span
              key={from}
              style={{ gridColumn: columns(from, to) }}
              data-look={look}
              title={label}
            >
              {text}
            </span>
          ))}
        </Row>
      ))}
    </div>
  );
}
