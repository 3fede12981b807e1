import { ArrowLeftRight, X } from 'lucide-react';
import { use, useEffect, useEffectEvent } from 'react';
import { isSameSource } from '../../../base/trace-source';
import type { TimeRange } from '../../../base/tracks';
import { formatDuration } from '../../../base/units';
import { IconButton } from '../../kit/Button';
import { Segmented } from '../../kit/fields';
import { Hint } from '../../kit/Workbench';
import { showError } from '../../shell/messages';
import { ThreadSearch } from '../common/ThreadSearch';
import { replaceOther, useOtherSession } from '../opening/main-session';
import { filesOf, loadOther } from '../opening/other-session';
import { useTabView, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import type { TraceSession } from '../session/session';
import { Changes } from './Changes';
import { ChooseOther } from './ChooseOther';
import styles from './Compare.module.css';
import { DifferenceFlame } from './DifferenceFlame';
import { Distributions } from './Distributions';
import { PairedTable, UnmatchedThreads } from './PairedTables';
import { OtherContext, SIDE_NAMES, useSides } from './pairing';

const rangeText = ({ fromNs, toNs }: TimeRange) =>
  `${formatDuration(toNs - fromNs)} from +${formatDuration(fromNs)}`;

function SideNames() {
  const session = useTrace();
  const { view } = session;
  const other = use(OtherContext);
  const [{ range: otherRange, isOtherAfter = false }, change] = useTabView('compare');
  const range = useTraceView((all) => all.range);
  const nameOf = (name: string | undefined, part: TimeRange | null | undefined) =>
    [name, part && rangeText(part)].filter(Boolean).join(', ') || 'the whole trace';
  // Both are often called perf.data.
  const fileOf = ({ source, info }: TraceSession) =>
    other?.source.name === session.source.name
      ? `${source.name} (${formatDuration(info.durationNs)})`
      : source.name;
  const names = [
    nameOf(other && fileOf(other), otherRange),
    nameOf(other && fileOf(session), range),
  ];
  const [before, after] = (isOtherAfter ? names.reverse() : names).map((name, side) => (
    <span key={side} className={styles.side} title={name}>
      <small>{SIDE_NAMES[side]}</small> <bdi>{name}</bdi>
    </span>
  ));
  const stop = () => {
    view.markJump();
    view.set({ compare: undefined });
    replaceOther(null);
  };
  return (
    <>
      {before}
      <IconButton
        icon={ArrowLeftRight}
        label="Swap before and after"
        onClick={() => change({ isOtherAfter: !isOtherAfter })}
      />
      {after}
      <IconButton icon={X} label="Stop comparing" onClick={stop} />
    </>
  );
}

function Comparison() {
  const [{ view: chosen }, change] = useTabView('compare');
  const { value: comparison, error } = useTraceAnswer('compare', 'changes', [...useSides()]);
  const views = comparison
    ? (
        [
          ['changes', 'Changes', true],
          ['latency', 'Latency', comparison.latencies.length > 0],
          ['flame', 'Flame', comparison.weights.length > 0],
          ['spans', 'Spans', comparison.latencies.some(({ id }) => id === 'span')],
          ['locks', 'Locks', comparison.seesLocks],
          ['threads', 'New and gone', comparison.added.length + comparison.gone.length > 0],
        ] as const
      ).flatMap(([value, label, isOffered]) => (isOffered ? { value, label } : []))
    : [];
  const view = (views.find(({ value }) => value === chosen) ?? views.at(0))?.value ?? 'changes';
  return (
    <div className={styles.tab}>
      <div className={styles.toolbar}>
        <SideNames />
        <span className={styles.gap} />
        {views.length > 1 && (
          <Segmented
            label="View"
            options={views}
            value={view}
            onChange={(next) => change({ view: next })}
          />
        )}
        <ThreadSearch label="Threads to compare" placeholder="Threads" />
      </div>
      {!comparison && <Hint>{error ?? 'Comparing…'}</Hint>}
      {comparison && view === 'changes' && <Changes comparison={comparison} />}
      {comparison && view === 'latency' && <Distributions latencies={comparison.latencies} />}
      {comparison && view === 'flame' && <DifferenceFlame weights={comparison.weights} />}
      {(view === 'spans' || view === 'locks') && <PairedTable key={view} kind={view} />}
      {comparison && view === 'threads' && <UnmatchedThreads comparison={comparison} />}
    </div>
  );
}

export default function CompareTab() {
  const session = useTrace();
  const [{ source, range }] = useTabView('compare');
  const loaded = useOtherSession();
  const other = loaded && isSameSource(source, loaded.source) ? loaded : undefined;
  const load = useEffectEvent(() => {
    const files = source && filesOf(source);
    if (files) loadOther(session, files, source).catch(showError);
  });
  useEffect(() => {
    if (source && !other) load();
  }, [source, other]);
  if (source ? !other : !range) return <ChooseOther awaited={source} />;
  return (
    <OtherContext key={other?.id} value={other}>
      <Comparison />
    </OtherContext>
  );
}
