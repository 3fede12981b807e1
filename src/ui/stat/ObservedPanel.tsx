import { plural } from '../../base/units';
import type { Explanation } from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { Hint, Section, Verdict } from '../kit/Workbench';
import { showError } from '../shell/messages';
import { editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';

const onOff = (on: boolean) => (on ? 'on' : 'off');

export function ObservedPanel(props: { explanation: Explanation; scenario: StatScenario }) {
  const { scenario } = props;
  const { observed, observedProblem } = props.explanation;
  if (!observed && !observedProblem) return null;
  const edit = (change: Partial<StatScenario>) => editScenario({ ...scenario, ...change });
  const takeEvents = (output: string) =>
    callEngine('stat', 'printedEvents', output).then((events) => edit({ events }), showError);
  const rows = observed?.events.filter((row) => row !== null) ?? [];
  const agrees = rows.length > 0 && rows.every((row) => row.agrees);
  const output = scenario.observed;
  return (
    <Section
      title="Observed"
      actions={
        output !== undefined && (
          <Button variant="link" onClick={() => edit({ observed: undefined })}>
            Remove
          </Button>
        )
      }
    >
      <Verdict tone={agrees ? 'good' : 'warn'}>{observed?.verdict ?? observedProblem}</Verdict>
      {observed?.explainedBy.map(({ smt, watchdog }) => (
        <Button key={`${smt} ${watchdog}`} onClick={() => edit({ smt, watchdog })}>
          {`Set SMT ${onOff(smt)}, watchdog ${onOff(watchdog)}`}
        </Button>
      ))}
      {output !== undefined && observed && observed.strangers.length > 0 && (
        <Hint>
          {`The output has ${plural(observed.strangers.length, 'event')} that the command lacks. It does not show groups. `}
          <Button variant="link" onClick={() => void takeEvents(output)}>
            Use its events
          </Button>
        </Hint>
      )}
    </Section>
  );
}
