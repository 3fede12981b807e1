import { max, sum } from 'd3';
import { Cause, CAUSE_LOOKS, causeOfKey, CAUSES, isBusy, keyOfCause } from '../../../base/causes';
import { formatDuration, plural } from '../../../base/units';
import type { Result } from '../../../engine/areas';
import { Hint } from '../../kit/Workbench';
import { CauseBar } from '../common/CauseBar';
import { GroupBy } from '../common/GroupBy';
import { CauseLabel } from '../common/labels';
import { SaveTable } from '../common/TraceTable';
import { PresetCommands } from '../recording/PresetCommands';
import { useScope, useTabView, useTrace, useTraceAnswer } from '../session/context';
import { CauseDetails } from './CauseDetails';
import styles from './Time.module.css';

type Budget = Result<'time', 'budgets'>['shown'][number];

/** The largest cause that means work in hand, or else the largest. Without samples, a wait has more to show than running. */
function mainCause({ causesNs }: Budget, hasSamples: boolean): Cause {
  const largest = CAUSES.toSorted((a, b) => causesNs[b] - causesNs[a]);
  const busy = largest.filter((cause) => isBusy(cause) && causesNs[cause] > 0);
  return busy.find((cause) => hasSamples || cause !== Cause.Running) ?? busy.at(0) ?? largest[0];
}

/** A click hides a cause, and the bars grow to fill the room. */
function Legend({ budgets }: { budgets: Budget[] }) {
  const [{ hiddenCauses = [] }, change] = useTabView('time');
  return CAUSES.filter((cause) => budgets.some(({ causesNs }) => causesNs[cause] > 0)).map(
    (cause) => {
      const key = keyOfCause(cause);
      const isHidden = hiddenCauses.includes(key);
      return (
        <button
          key={key}
          className={styles.key}
          aria-pressed={!isHidden}
          title={`${CAUSE_LOOKS[cause].hint} Click to ${isHidden ? 'show' : 'hide'} it.`}
          onClick={() =>
            change({
              hiddenCauses: isHidden
                ? hiddenCauses.filter((other) => other !== key)
                : [...hiddenCauses, key],
            })
          }
        >
          <CauseLabel cause={cause} />
        </button>
      );
    },
  );
}

function Budgets() {
  const { client, info } = useTrace();
  const hasSamples = info.weighings.some(({ id }) => id === 'cpu');
  const [{ groupBy = 'name', hiddenCauses = [], group, cause: causeKey }, change] =
    useTabView('time');
  const scope = useScope();
  const { value: budgets, error } = useTraceAnswer('time', 'budgets', [groupBy, scope]);
  if (!budgets) return <Hint>{error}</Hint>;
  const { shown, total } = budgets;
  const hidden = hiddenCauses.map(causeOfKey);
  const shownNs = ({ causesNs }: Budget) =>
    sum(causesNs, (ns, cause) => (hidden.includes(cause) ? 0 : ns));
  const fullShare = max(shown, (budget) => shownNs(budget) / sum(budget.causesNs)) || 1;
  const open = shown.find(({ key }) => key === group) ?? shown.at(0);
  const isChosen =
    open?.key === group && causeKey !== undefined && open!.causesNs[causeOfKey(causeKey)] > 0;
  const cause = isChosen ? causeOfKey(causeKey) : open && mainCause(open, hasSamples);
  const pick = (budget: Budget, picked: Cause) =>
    change({ group: budget.key, cause: keyOfCause(picked), detail: undefined });
  return (
    <div className={styles.tab}>
      <div className={styles.toolbar}>
        <GroupBy
          value={groupBy}
          onChange={(next) => change({ groupBy: next, group: undefined, detail: undefined })}
        />
        <Legend budgets={shown} />
        <SaveTable what="times" load={() => client.call('time', 'savedBudgets', groupBy, scope)} />
      </div>
      <ol className={styles.budgets} aria-label="Where the time went">
        {shown.map((budget) => (
          <li key={budget.key} data-open={budget === open}>
            <button
              title={budget.title}
              aria-pressed={budget === open}
              onClick={() => pick(budget, mainCause(budget, hasSamples))}
            >
              <bdi>{budget.title}</bdi>{' '}
              {budget.threadCount > 1 && <small>{`× ${budget.threadCount}`}</small>}
            </button>
            <CauseBar
              causesNs={budget.causesNs}
              fullNs={fullShare * sum(budget.causesNs)}
              hidden={hidden}
              picked={budget === open ? cause : undefined}
              onPick={(picked) => pick(budget, picked)}
            />
            <small>{formatDuration(shownNs(budget))}</small>
          </li>
        ))}
        <li className={styles.footnote}>
          {total === 0
            ? 'No thread is in this scope.'
            : `Each bar is a share of its threads' lives. Those with most work in hand come first${total > shown.length ? `; a search finds the other ${plural(total - shown.length, 'row')}` : ''}.`}
        </li>
      </ol>
      {open && cause !== undefined && (
        <CauseDetails
          {...{ groupBy, cause }}
          budget={open}
          onCause={(picked) => pick(open, picked)}
        />
      )}
    </div>
  );
}

export default function TimeTab() {
  if (useTrace().info.hasSwitches) return <Budgets />;
  return (
    <div className={styles.sheet}>
      <h3>This recording has no context switches</h3>
      <p>This records where each thread's time goes:</p>
      <PresetCommands preset="everything" />
    </div>
  );
}
