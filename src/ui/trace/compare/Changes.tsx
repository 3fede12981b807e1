import { sum } from 'd3';
import { spreadOf, unitOf } from '../../../base/cause-words';
import { CAUSES } from '../../../base/causes';
import { formatDuration, plural } from '../../../base/units';
import type { Change, Comparison, Matched } from '../../../engine/compare/changes';
import { Hint, Verdict } from '../../kit/Workbench';
import { CauseBar } from '../common/CauseBar';
import { CauseLabel } from '../common/labels';
import styles from './Compare.module.css';
import { Moments } from './Moments';
import { SIDE_NAMES } from './pairing';

const GROUPS_SHOWN = 60;

function ChangeList({ title, changes }: { title: string; changes: Change[] }) {
  if (changes.length === 0) return null;
  return (
    <>
      <h3>{title}</h3>
      <ol aria-label={title}>
        {changes.map((change) => (
          <li key={`${change.group} ${change.cause}`}>
            <p>{change.sentence}</p>
            <small>
              <CauseLabel cause={change.cause} /> {spreadOf(change)}{' '}
              <Moments worst={change.worst} />
            </small>
          </li>
        ))}
      </ol>
    </>
  );
}

function PairedBars({ group }: { group: Matched }) {
  const fullNs = Math.max(...group.causesNs.map((own) => sum(own)));
  return (
    <li>
      <h4>
        <bdi>{group.title}</bdi>{' '}
        <small>{`${group.span === undefined ? 'in' : 'mean'}${unitOf(group)}`}</small>
      </h4>
      {group.causesNs.map((causesNs, side) => (
        <div key={side}>
          <small>{SIDE_NAMES[side]}</small>
          <CauseBar {...{ causesNs, fullNs }} unit={unitOf(group)} />
          <small>{formatDuration(sum(causesNs))}</small>
        </div>
      ))}
    </li>
  );
}

export function Changes({
  comparison: { worse, better, groups, notes, hasBudgets, mayMiss, unlistedChanges },
}: {
  comparison: Comparison;
}) {
  const present = CAUSES.filter((cause) =>
    groups.some(({ causesNs }) => causesNs.some((own) => own[cause] > 0)),
  );
  return (
    <div className={styles.changes}>
      <section aria-label="Changes">
        {hasBudgets && worse.length + better.length === 0 && (
          <Verdict tone={groups.length > 0 && !mayMiss ? 'good' : 'warn'}>
            {groups.length === 0
              ? 'The two have no thread name in common.'
              : mayMiss
                ? 'No change was seen.'
                : 'Nothing changed. No cause moved by a quarter of what it was and by 1% of its threads’ time.'}
          </Verdict>
        )}
        {notes.map((note) => (
          <Verdict key={note} tone="info">
            {note}
          </Verdict>
        ))}
        <ChangeList title="Worse" changes={worse} />
        <ChangeList title="Better" changes={better} />
        {unlistedChanges > 0 && <Hint>{`And ${plural(unlistedChanges, 'smaller change')}.`}</Hint>}
      </section>
      {groups.length > 0 && (
        // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it
        <section aria-label="Causes before and after" tabIndex={0}>
          <p className={styles.legend}>
            {present.map((cause) => (
              <CauseLabel key={cause} cause={cause} />
            ))}
          </p>
          <ol className={styles.pairs}>
            {groups.slice(0, GROUPS_SHOWN).map((group) => (
              <PairedBars key={group.key} group={group} />
            ))}
          </ol>
        </section>
      )}
    </div>
  );
}
