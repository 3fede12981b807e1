import { useState } from 'react';
import { isSameJson } from '../../base/json-values';
import type { Scenario } from '../../scenario/scenario';
import { openScenario, useWorkspace } from '../shell/workspace';
import styles from './ExampleList.module.css';
import { Section } from './Workbench';

export interface Example<S extends Scenario> {
  /** Short enough for one line. */
  title: string;
  /** The one thing that it teaches. It shows while the example is open. */
  lesson: string;
  scenario: S;
  step?: number;
}

interface Props<S extends Scenario> {
  examples: readonly Example<S>[];
  current: S;
  /** For a view that carries something over into the example. */
  onOpen?: (scenario: S, step?: number) => void;
}

export function ExampleList<S extends Scenario>({
  examples,
  current,
  onOpen = openScenario,
}: Props<S>) {
  const open = examples.find(({ scenario }) => isSameJson(scenario, current));
  // The lesson stays through edits. If it folded away, the fields below would jump from under the pointer.
  const visit = useWorkspace(({ visits }) => visits);
  const [origin, setOrigin] = useState({ title: open?.title, visit });
  if (origin.visit !== visit || (open && open.title !== origin.title)) {
    setOrigin({ title: open?.title, visit });
  }
  return (
    <Section title="Examples">
      <div className={styles.list}>
        {examples.map(({ title, lesson, scenario, step }) => {
          const isOpen = title === open?.title;
          const isEdited = !open && title === origin.title;
          return (
            <div key={title} data-open={isOpen} data-edited={isEdited}>
              <button aria-pressed={isOpen} title={lesson} onClick={() => onOpen(scenario, step)}>
                {title}
              </button>
              {isEdited && <small>edited</small>}
              {(isOpen || isEdited) && <p>{lesson}</p>}
            </div>
          );
        })}
      </div>
    </Section>
  );
}
