import type { MouseEvent } from 'react';
import { assuming, WATCHDOG_OFF_COMMAND } from '../../base/stat-words';
import { formatPercent, listOf, plural } from '../../base/units';
import type { Plan } from '../../models/counters/plan/plan';
import type { StatScenario } from '../../scenario/stat';
import { Button } from '../kit/Button';
import { CopyButton } from '../kit/CopyBlock';
import { Badge, Hint, Section } from '../kit/Workbench';
import { openScenario } from '../shell/workspace';
import styles from './StatView.module.css';

/** Lines break after commas, so that no event name is cut. */
function Command({ text, label }: { text: string; label: string }) {
  return (
    <div className={styles.command}>
      <code>
        {text.split(/(?<=[, ])/).map((piece, index) => (
          <span key={index}>{piece}</span>
        ))}
      </code>
      <CopyButton text={text} label={label} />
    </div>
  );
}

function Changes({ changes }: { changes: readonly string[] }) {
  if (changes.length === 0) return null;
  return (
    <ul className={styles.changes}>
      {changes.map((change, index) => (
        <li key={index}>{change}</li>
      ))}
    </ul>
  );
}

interface PlanProps {
  plan: Plan;
  /** The scenario that the plan is for. */
  scenario: StatScenario;
}

/** The output that was pasted belongs to the old command. */
function apply(event: MouseEvent, scenario: StatScenario, change: Partial<StatScenario>) {
  // The plan is inert until the next one comes, and would drop the focus.
  event.currentTarget.closest('section')?.focus();
  openScenario({ ...scenario, ...change, observed: undefined });
}

function OneList({ plan, scenario }: PlanProps) {
  const { smallestShare, shareAtMost } = plan;
  const isBest = smallestShare >= shareAtMost;
  const bound = shareAtMost < 1 ? `The upper bound is ${formatPercent(shareAtMost, 2)}.` : '';
  if (plan.unchanged) {
    return (
      <Section title="In one run">
        <p>
          {isBest
            ? 'No list gives a larger smallest share than yours.'
            : `No better list than yours was found. ${bound}`}
        </p>
      </Section>
    );
  }
  return (
    <Section
      title="A better command"
      actions={
        <Button
          variant="primary"
          onClick={(event) => apply(event, scenario, { events: plan.command })}
        >
          Apply
        </Button>
      }
    >
      <p>
        {assuming(
          plan.assumptions,
          `every ${plan.hasUnmodelled ? 'modelled ' : ''}event${plan.leftOut.length > 0 ? ' in it' : ''} counts `,
        )}
        <strong>
          {smallestShare < 1 ? `at least ${formatPercent(smallestShare, 2)}` : '100%'}
        </strong>
        {'. '}
        {isBest ? smallestShare < 1 && <Badge tone="good">best possible</Badge> : bound}
      </p>
      {plan.metrics && <p>{plan.metrics.verdict}</p>}
      <Command text={plan.command} label="the better command" />
      <Changes changes={plan.changes} />
    </Section>
  );
}

function Runs({ plan }: { plan: Plan }) {
  const { runs, runsAtLeast, runCommands, runChanges, changes } = plan;
  return (
    <Section
      title={`Or 100% in ${plural(runs.length, 'run')}`}
      actions={
        <>
          <Badge tone={runs.length === runsAtLeast ? 'good' : undefined}>
            {runs.length === runsAtLeast ? 'fewest possible' : `lower bound ${runsAtLeast}`}
          </Badge>
          <CopyButton text={runCommands.join('\n')} label="all runs" />
        </>
      }
    >
      {runCommands.map((command, index) => (
        <Command key={index} text={command} label={`run ${index + 1}`} />
      ))}
      <Changes changes={runChanges.filter((change) => !changes.includes(change))} />
    </Section>
  );
}

function TooLarge({ plan: { metrics, runs } }: { plan: Plan }) {
  if (!metrics?.tooLarge) return null;
  const { names, command, smallestShare } = metrics.tooLarge;
  return (
    <Section title="Too large for the counters">
      <p>
        {`No run can count all the events of ${listOf(names)} at once.`}
        {runs.length > 0 &&
          ` One more run gives each event at least ${formatPercent(smallestShare, 2)}.`}
      </p>
      {runs.length > 0 && <Command text={command} label="the multiplexed run" />}
    </Section>
  );
}

export function PlanPanel({ plan, scenario }: PlanProps) {
  if (plan.events === '') {
    return (
      <Section title="No command would count these">
        <Changes changes={plan.changes} />
      </Section>
    );
  }
  if (plan.unchanged && plan.smallestShare === 1) {
    const isSure = plan.assumptions.length === 0 && !plan.hasUnmodelled;
    return <Hint>{`There is nothing to improve${isSure ? '' : ' in what is modelled'}.`}</Hint>;
  }
  return (
    <>
      <OneList plan={plan} scenario={scenario} />
      {plan.watchdogAdvice && (
        <Section
          title="Or free a counter"
          actions={
            <Button variant="link" onClick={(event) => apply(event, scenario, { watchdog: false })}>
              Try it
            </Button>
          }
        >
          <p>{plan.watchdogAdvice}</p>
          <Command text={WATCHDOG_OFF_COMMAND} label="the sysctl command" />
        </Section>
      )}
      {plan.smallestShare < 1 && plan.runs.length > 0 && <Runs plan={plan} />}
      <TooLarge plan={plan} />
    </>
  );
}
