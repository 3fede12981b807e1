import { Info } from 'lucide-react';
import { useState } from 'react';
import { plural } from '../../base/units';
import type { Explanation } from '../../engine/areas/stat';
import type { GlossaryEntry } from '../../models/counters/glossary/glossary';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { Segmented } from '../kit/fields';
import { Player } from '../kit/Player';
import { Hint, Verdict, Workbench } from '../kit/Workbench';
import { editScenario, useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { CommandEditor } from './CommandEditor';
import { EventTable } from './EventTable';
import { EXAMPLES } from './examples';
import { Inputs } from './Inputs';
import { MetricTable } from './MetricTable';
import { ObservedPanel } from './ObservedPanel';
import { PlanPanel } from './PlanPanel';
import { RotationChart } from './RotationChart';
import styles from './StatView.module.css';
import { toneOf } from './tone';
import { type Outcome, usePasting } from './use-pasting';

const NO_ENTRIES: GlossaryEntry[] = [];

/** The last explanation stays, out of date, while the command has a problem. */
function useExplanation(scenario: StatScenario) {
  const { value, error, pending } = useEngine('stat', 'explain', [scenario]);
  const [last, setLast] = useState<Explanation>();
  const fresh = value && 'explanation' in value ? value.explanation : undefined;
  if (fresh && fresh !== last) setLast(fresh);
  const found = value && 'problem' in value ? value.problem : undefined;
  const problem = error === undefined ? found : { message: error, suggestions: [] };
  return { explanation: fresh ?? last, problem, pending };
}

function Details({
  scenario,
  explanation,
  isSettled,
}: {
  scenario: StatScenario;
  explanation: Explanation;
  isSettled: boolean;
}) {
  const plan = useEngine('stat', 'plan', isSettled ? [scenario] : null);
  const planned = plan.question?.[0];
  return (
    <>
      <Verdict tone={toneOf(explanation)}>{explanation.verdict}</Verdict>
      <ObservedPanel explanation={explanation} scenario={scenario} />
      {plan.error && <Verdict tone="bad">{plan.error}</Verdict>}
      {plan.value && planned && (
        <div className={styles.plan} inert={planned !== scenario}>
          <PlanPanel plan={plan.value} scenario={planned} />
        </div>
      )}
    </>
  );
}

function PasteOutcome({ outcome: { message, offer, isRefusal } }: { outcome: Outcome }) {
  if (!message) return null;
  return (
    <Verdict tone={isRefusal ? 'bad' : offer ? 'warn' : 'info'}>
      {`${message} `}
      {offer && (
        <Button
          variant="link"
          onClick={() => editScenario(offer.scenario)}
        >{`Use ${offer.title}`}</Button>
      )}
    </Verdict>
  );
}

interface TableProps {
  explanation: Explanation;
  glossary: readonly GlossaryEntry[];
  onPoint: (event: number | undefined) => void;
}

/** The metrics come first if the command asks for them. */
function Tables({ explanation, glossary, onPoint }: TableProps) {
  const { events, metrics, usesDefaults, observed } = explanation;
  const [chosen, choose] = useState<'metrics' | 'events'>();
  const shown = chosen ?? (usesDefaults || observed ? 'events' : 'metrics');
  const options = [
    { value: 'metrics', label: plural(metrics?.length ?? 0, 'metric') },
    { value: 'events', label: plural(events.length, 'event') },
  ] as const;
  return (
    <>
      {metrics && (
        <div className={styles.tables}>
          <Segmented label="Table" value={shown} options={options} onChange={choose} />
        </div>
      )}
      {metrics && shown === 'metrics' ? (
        <MetricTable metrics={metrics} glossary={glossary} />
      ) : (
        <EventTable explanation={explanation} onPoint={onPoint} />
      )}
    </>
  );
}

export default function StatView() {
  const { scenario, step: wanted, setStep } = useScenario('stat', EXAMPLES[0].scenario);
  const { cpu, smt, guest, counters, extraEvents } = scenario;
  const described = useEngine('stat', 'describeMachine', [cpu, smt, guest, counters, extraEvents]);
  const machine = described.error ? undefined : described.value;
  const { explanation, problem, pending } = useExplanation(scenario);
  const [pointed, setPointed] = useState<number>();
  const { outcome, onPaste, onType, onSubmit } = usePasting(scenario);
  const glossary = machine?.glossary ?? NO_ENTRIES;
  const ticks = explanation && !explanation.aborts ? explanation.chart.ticks.length : 1;
  const step = Math.min(wanted, ticks - 1);
  return (
    <Workbench
      inputs={<Inputs scenario={scenario} machine={machine} onSubmit={onSubmit} />}
      details={
        explanation && !problem ? (
          <Details scenario={scenario} explanation={explanation} isSettled={!pending} />
        ) : (
          <Verdict tone="info">The answer comes when the command can be read.</Verdict>
        )
      }
      player={ticks > 1 && <Player count={ticks} step={step} onStep={setStep} />}
    >
      <div className={styles.stage}>
        <CommandEditor
          text={scenario.events}
          onChange={onType}
          onPaste={onPaste}
          glossary={glossary}
          problem={problem}
        />
        {outcome && <PasteOutcome outcome={outcome} />}
        {explanation && (
          <div className={styles.answer} inert={problem !== undefined}>
            {explanation.notes.length > 0 && (
              <ul className={styles.notes} aria-label="Notes">
                {explanation.notes.map(({ message }) => (
                  <li key={message}>
                    <Info aria-hidden />
                    {message}
                  </li>
                ))}
              </ul>
            )}
            <Tables {...{ explanation, glossary }} onPoint={setPointed} />
            {explanation.aborts || explanation.chart.rows.length === 0 ? (
              <Hint>Nothing runs on a counter, so there is no rotation to show.</Hint>
            ) : (
              <RotationChart {...{ explanation, step, pointed }} onStep={setStep} />
            )}
          </div>
        )}
      </div>
    </Workbench>
  );
}
