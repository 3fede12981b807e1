import { ChartNoAxesGantt, Flame, Search } from 'lucide-react';
import { Cause, CAUSE_LOOKS, CAUSES, keyOfCause } from '../../../base/causes';
import { withoutTemplateArguments, type FrameName } from '../../../base/frame-names';
import type { Grouping } from '../../../base/groupings';
import { formatDuration, formatPercent } from '../../../base/units';
import type { Result } from '../../../engine/areas';
import { Button, IconButton } from '../../kit/Button';
import { SelectField } from '../../kit/fields';
import { Hint } from '../../kit/Workbench';
import { Frames } from '../common/Frames';
import { cssColour } from '../common/labels';
import { useScope, useTabView, useTrace, useTraceAnswer } from '../session/context';
import styles from './Time.module.css';

interface CauseDetailsProps {
  groupBy: Grouping;
  budget: Result<'time', 'budgets'>['shown'][number];
  cause: Cause;
  onCause: (cause: Cause) => void;
}

const KERNEL_FRAMES_SHOWN = 3;

/** The program's own frames matter most, so a long run of the kernel's is shortened. */
function shortened(frames: FrameName[]) {
  const firstUser = frames.findIndex(({ kind }) => kind !== 'kernel');
  const lines = frames.map(({ name, kind, isUnnamed }) => ({
    name,
    isFaint: isUnnamed || (kind === 'kernel' && firstUser >= 0),
  }));
  const skipped = firstUser - KERNEL_FRAMES_SHOWN;
  return skipped > 1
    ? lines.toSpliced(KERNEL_FRAMES_SHOWN, skipped, {
        name: `… ${skipped} more of the kernel`,
        isFaint: true,
      })
    : lines;
}

/** One cause of one group: its details, the chosen detail's stacks, and the way to its worst moment. */
export function CauseDetails({ groupBy, budget, cause, onCause }: CauseDetailsProps) {
  const { info, view } = useTrace();
  const [{ detail: label }, change] = useTabView('time');
  const answer = useTraceAnswer('time', 'details', [
    groupBy,
    budget.key,
    cause,
    label,
    useScope(),
  ]).value;
  const weight = cause === Cause.Running ? 'cpu' : 'off-cpu';
  const hasFlame = cause !== Cause.Interrupts && info.weighings.some(({ id }) => id === weight);
  const showFlame = () => {
    view.markJump();
    view.searchFor(budget.search);
    view.set({
      tab: 'stacks',
      maximised: undefined,
      stacks: { weight, cause: weight === 'cpu' ? undefined : keyOfCause(cause) },
    });
  };
  const options = CAUSES.filter((each) => budget.causesNs[each] > 0).map((value) => ({
    value,
    label: `${CAUSE_LOOKS[value].label}, ${formatDuration(budget.causesNs[value])}`,
  }));
  const chosen = answer?.chosen;
  return (
    <section className={styles.details} aria-label="Details of the cause">
      <header>
        <h3 title={budget.title}>
          <bdi>{budget.title}</bdi>
        </h3>
        <SelectField
          label={<span className={styles.unseen}>Cause</span>}
          options={options}
          value={cause}
          onChange={onCause}
        />
        <IconButton
          icon={Search}
          label="Put only these threads in scope"
          onClick={() => view.searchFor(budget.search)}
        />
        {hasFlame && <IconButton icon={Flame} label="Open as a flame graph" onClick={showFlame} />}
      </header>
      <div>
        <ol aria-label="Details">
          {answer?.details.map((detail) => (
            <li key={detail.label}>
              <button
                aria-pressed={detail.label === chosen?.label}
                title={detail.label}
                onClick={() =>
                  change({ group: budget.key, cause: keyOfCause(cause), detail: detail.label })
                }
              >
                <bdi>{withoutTemplateArguments(detail.label)}</bdi>
                <strong>{(detail.isSampled ? '≈ ' : '') + formatDuration(detail.ns)}</strong>
                <i
                  style={{
                    width: `${(100 * detail.ns) / answer.totalNs}%`,
                    background: cssColour(CAUSE_LOOKS[answer.cause].colour),
                  }}
                />
              </button>
            </li>
          ))}
        </ol>
        {answer && answer.restNs > 0 && (
          <Hint>{`And ${formatDuration(answer.restNs)} in smaller ones.`}</Hint>
        )}
        {answer?.details.at(0)?.isSampled && (
          <Hint>The running time is shared out by samples.</Hint>
        )}
      </div>
      {chosen && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
        <div tabIndex={0}>
          <Button icon={ChartNoAxesGantt} onClick={() => view.jumpTo(chosen.worst)}>
            {`Worst moment${chosen.worst.toNs > chosen.worst.fromNs ? `, ${formatDuration(chosen.worst.toNs - chosen.worst.fromNs)}` : ''}`}
          </Button>
          {chosen.stacks.map(({ ns, frames }, rank) => (
            <div key={rank}>
              <h4>{`Stack of ${formatDuration(ns)}, ${formatPercent(ns / chosen.ns, 0)}`}</h4>
              <Frames frames={shortened(frames)} />
            </div>
          ))}
          {chosen.stacks.length === 0 && !hasFlame && cause !== Cause.Interrupts && (
            <Hint>No stacks were recorded for this. perfloupe record adds them.</Hint>
          )}
        </div>
      )}
    </section>
  );
}
