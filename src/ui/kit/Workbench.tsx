import { CircleAlert, CircleCheck, Info, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import styles from './Workbench.module.css';

interface WorkbenchProps {
  /** Left: examples and inputs, as `Section`s. */
  inputs: ReactNode;
  /** Above the picture: its title, or a `Segmented` that picks one. */
  toolbar?: ReactNode;
  /** The picture. It fills a box whose size does not depend on it. */
  children: ReactNode;
  /** Right: the `Verdict`, the `StepNote` and the state. */
  details?: ReactNode;
  player?: ReactNode;
}

/** The layout that every model shares. Below 900 px its panels stack. */
export function Workbench({ inputs, toolbar, children, details, player }: WorkbenchProps) {
  return (
    <div className={styles.workbench} data-stacks>
      <section className={styles.inputs} aria-label="Scenario" data-fields>
        {inputs}
      </section>
      <section className={styles.stage} aria-label="Picture">
        {toolbar && <div className={styles.toolbar}>{toolbar}</div>}
        <div className={styles.picture}>{children}</div>
      </section>
      {details && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
        <section className={styles.details} aria-label="Details" tabIndex={0}>
          {details}
        </section>
      )}
      {player && <div className={styles.player}>{player}</div>}
    </div>
  );
}

export function Section(props: { title: ReactNode; actions?: ReactNode; children: ReactNode }) {
  return (
    <div className={styles.section}>
      <div className={styles.heading}>
        <h2>{props.title}</h2>
        {props.actions}
      </div>
      {props.children}
    </div>
  );
}

const TONE_ICONS = { good: CircleCheck, warn: TriangleAlert, bad: CircleAlert, info: Info };
export type Tone = keyof typeof TONE_ICONS;

/** The answer, in one sentence. A refusal from the engine goes in one too, as `bad`. */
export function Verdict({ tone, children }: { tone: Tone; children: ReactNode }) {
  const Icon = TONE_ICONS[tone];
  return (
    <div className={styles.verdict} data-tone={tone} role="status">
      <Icon aria-hidden />
      <div>{children}</div>
    </div>
  );
}

/** What one step did and why, and the function that it stands for. */
export function StepNote({ source, children }: { source?: string; children: ReactNode }) {
  return (
    <Section title="This step">
      <div className={styles.step} aria-live="polite">
        <p>{children}</p>
        {source && <code>{source}</code>}
      </div>
    </Section>
  );
}

/** Named values, one a line. */
export function Facts({
  rows,
}: {
  rows: readonly (readonly [name: ReactNode, value: ReactNode])[];
}) {
  return (
    <dl className={styles.facts}>
      {rows.map(([name, value], index) => (
        <div key={index}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

export function Badge({ tone, children }: { tone?: Tone; children: ReactNode }) {
  return (
    <span className={styles.badge} data-tone={tone}>
      {children}
    </span>
  );
}

/** Small print. */
export function Hint({ children }: { children: ReactNode }) {
  return <p className={styles.hint}>{children}</p>;
}
