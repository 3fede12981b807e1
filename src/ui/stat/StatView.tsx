import { Info } from 'lucide-react';
import { useState } from 'react';
import type { Explanation } from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';
import { Player } from '../kit/Player';
import { Hint, type Tone, Verdict, Workbench } from '../kit/Workbench';
import { useDroppedText } from '../shell/files';
import { showError } from '../shell/messages';
import { editScenario, useScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { CommandEditor } from './CommandEditor';
import { EventTable } from './EventTable';
import { EXAMPLES } from './examples';
import { Inputs } from './Inputs';
import { ObservedPanel } from './ObservedPanel';
import { absorbAnyText, absorbText, strayKindOf } from './paste';
import { PlanPanel } from './PlanPanel';
import { RotationChart } from './RotationChart';
import styles from './StatView.module.css';

const NO_NAMES: string[] = [];

function toneOf({ events }: Explanation): Tone {
  if (events.some(({ running }) => running === 0)) return 'bad';
  if (events.some(({ running }) => running < 1)) return 'warn';
  return events.every(({ modelled }) => modelled === false) ? 'info' : 'good';
}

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

export default function StatView() {
  const { scenario, step: wanted, setStep } = useScenario('stat', EXAMPLES[0].scenario);
  const { cpu, smt, extraEvents } = scenario;
  const described = useEngine('stat', 'describeMachine', [cpu, smt, extraEvents]);
  const machine = described.error ? undefined : described.value;
  const { explanation, problem, pending } = useExplanation(scenario);
  const [pointed, setPointed] = useState<number>();
  useDroppedText((text) => absorbAnyText(scenario, text));

  const onPaste = (text: string) => {
    const kind = strayKindOf(text);
    if (kind) absorbText(scenario, kind, text).catch(showError);
    return kind !== undefined;
  };
  const ticks = explanation && !explanation.aborts ? explanation.chart.ticks.length : 1;
  const step = Math.min(wanted, ticks - 1);
  return (
    <Workbench
      inputs={<Inputs scenario={scenario} machine={machine} />}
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
          onChange={(events) => editScenario({ ...scenario, events }, { merge: 'command' })}
          onPaste={onPaste}
          names={machine?.names ?? NO_NAMES}
          problem={problem}
        />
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
            <EventTable explanation={explanation} onPoint={setPointed} />
            {explanation.aborts ? (
              <Hint>Nothing runs, so there is no rotation to show.</Hint>
            ) : (
              <RotationChart {...{ explanation, step, pointed }} onStep={setStep} />
            )}
          </div>
        )}
      </div>
    </Workbench>
  );
}
