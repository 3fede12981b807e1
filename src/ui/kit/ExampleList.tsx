import type { Scenario } from '../../scenario/scenario';
import { openScenario } from '../shell/workspace';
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

/** A link gives a scenario's keys back in the schema's order. */
const canonical = (scenario: Scenario) =>
  JSON.stringify(scenario, (_key, value: unknown) =>
    value && typeof value === 'object' && !Array.isArray(value)
      ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)))
      : value,
  );

export function ExampleList<S extends Scenario>(props: {
  examples: readonly Example<S>[];
  current: S;
}) {
  const current = canonical(props.current);
  return (
    <Section title="Examples">
      <div className={styles.list}>
        {props.examples.map(({ title, lesson, scenario, step }) => {
          const isOpen = canonical(scenario) === current;
          return (
            <div key={title} data-open={isOpen}>
              <button
                aria-pressed={isOpen}
                title={lesson}
                onClick={() => openScenario(scenario, step)}
              >
                {title}
              </button>
              {isOpen && <p>{lesson}</p>}
            </div>
          );
        })}
      </div>
    </Section>
  );
}
