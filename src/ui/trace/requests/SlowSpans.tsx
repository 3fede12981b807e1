import { threadOfTrack, type Target } from '../../../base/tracks';
import { formatCount, formatDuration } from '../../../base/units';
import type { RequestsView } from '../../../scenario/requests';
import { Term } from '../../kit/Term';
import { CauseBar } from '../common/CauseBar';
import { TrackName, useClock } from '../common/labels';
import { useScope, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import styles from './Requests.module.css';

const HINT =
  'The mean of the slowest twentieth, at most ten, beside the mean of as many from around the median.';

const lengthOf = ({ fromNs, toNs }: Target) => toNs - fromNs;

/** The slowest spans of one name beside typical ones, and then each by itself. */
export function SlowSpans({ from, name }: { from: RequestsView; name: string }) {
  const { view } = useTrace();
  const answer = useTraceAnswer('time', 'slowest', [from, name, useScope()]).value;
  const selection = useTraceView((all) => all.selection);
  const clock = useClock();
  if (!answer || answer.count === 0) return null;
  const { comparison, slowest, count } = answer;
  const fullNs = lengthOf(slowest[0].target) || 1;
  const show = (target: Target) => {
    view.jumpTo(target);
    if (threadOfTrack(target.track) !== undefined)
      view.set({ span: { name: answer.name, fromNs: target.fromNs, toNs: target.toNs } });
  };
  const pair = comparison && [
    {
      title: comparison.count === 1 ? 'The slowest' : `The slowest ${comparison.count}`,
      ...comparison.slow,
    },
    { title: 'Typical', ...comparison.typical },
  ];
  return (
    <section className={styles.spans} aria-label={`Spans of ${answer.name}`}>
      {pair && (
        <>
          <h3>
            <Term hint={HINT}>Slow against typical</Term>
          </h3>
          {pair.map(({ title, lengthNs, causesNs }) => (
            <div key={title} className={styles.span}>
              <span>{title}</span>
              <CauseBar {...{ causesNs, fullNs }} />
              <strong>{formatDuration(lengthNs)}</strong>
            </div>
          ))}
          {comparison.extraNs > 0 && (
            <p>{`${comparison.count === 1 ? 'The slowest takes' : 'The slowest take'} ${formatDuration(comparison.extraNs)} longer. ${comparison.sentence}`}</p>
          )}
        </>
      )}
      <h3>
        {count > slowest.length
          ? `The slowest ${slowest.length} of ${formatCount(count)}`
          : 'Each span, slowest first'}
      </h3>
      {slowest.map(({ target, causesNs }) => (
        <button
          key={`${target.track} ${target.fromNs}`}
          className={styles.span}
          aria-pressed={view.isRevealed(target, selection)}
          title={`At ${clock(target.fromNs, 6)} s. Click for its causes and its critical path.`}
          onClick={() => show(target)}
        >
          <TrackName track={target.track} />
          {causesNs ? (
            <CauseBar {...{ causesNs, fullNs }} />
          ) : (
            <i style={{ width: `${(100 * lengthOf(target)) / fullNs}%` }} />
          )}
          <strong>{formatDuration(lengthOf(target))}</strong>
        </button>
      ))}
    </section>
  );
}
