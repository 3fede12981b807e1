import { CAUSE_LOOKS } from '../../../base/causes';
import { isAsleep } from '../../../base/thread-state';
import { formatDuration, plural } from '../../../base/units';
import type { PathDetails } from '../../../engine/trace-queries/paths';
import { Term } from '../../kit/Term';
import { Hint, Section, Verdict } from '../../kit/Workbench';
import { ThreadLink } from '../common/labels';
import { ShareBar } from './ShareBar';

const THREADS_SHOWN = 12;

export function PathSection({ path }: { path: PathDetails }) {
  const wholeNs = path.toNs - path.fromNs;
  const hidden = path.shares.length - THREADS_SHOWN;
  const longestOf = (thread: number) =>
    path.segments
      .filter((segment) => segment.thread === thread)
      .reduce((a, b) => (b.toNs - b.fromNs > a.toNs - a.fromNs ? b : a));
  const hint = path.isCpuWait
    ? 'The wait is handed to the threads that had its CPU. Where that CPU was idle or not recorded, the time stays with the waiter.'
    : 'Walking back from its end, each sleep is handed to the thread that ended it. What is left is where the time went.';
  return (
    <Section title={<Term hint={hint}>{`Critical path of ${formatDuration(wholeNs)}`}</Term>}>
      {path.isUnsure && (
        <Verdict tone="warn">
          This file does not mark interrupts, so a thread here may only have been running when a
          timer or a device woke the sleeper.
        </Verdict>
      )}
      {path.shares.slice(0, THREADS_SHOWN).map(({ thread, causesNs }) => {
        const parts = causesNs
          .flatMap((ns, cause) => (ns > 0 ? { ...CAUSE_LOOKS[cause], ns } : []))
          .sort((a, b) => b.ns - a.ns);
        const { fromNs, toNs } = longestOf(thread);
        return (
          <div key={thread}>
            <ShareBar parts={parts} wholeNs={wholeNs}>
              <ThreadLink thread={thread} ns={(fromNs + toNs) / 2} />
            </ShareBar>
            <Hint>{parts.map(({ label, ns }) => `${label} ${formatDuration(ns)}`).join(', ')}</Hint>
          </div>
        );
      })}
      {hidden > 0 && <Hint>{`And ${plural(hidden, 'more thread')}.`}</Hint>}
      {path.segments.some(({ state }) => isAsleep(state)) && (
        <Hint>
          A sleep stays with the sleeper when an interrupt ended it, or its waker is unknown.
        </Hint>
      )}
      {!path.isComplete && (
        <Hint>{`The path is too long to follow whole: only its last ${formatDuration(path.toNs - path.segments[0].fromNs)} is shared out.`}</Hint>
      )}
    </Section>
  );
}
