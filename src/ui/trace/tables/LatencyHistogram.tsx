import { formatDuration, plural } from '../../../base/units';
import { Term } from '../../kit/Term';
import { Hint } from '../../kit/Workbench';
import { useScope, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { selectedThreadOf } from '../session/view-state';
import styles from './Tables.module.css';

const HINT =
  'The time from a waking to running. Each bar spans twice the time of the one before; heights are logarithmic.';

/** For the selected thread, or for all. A bar goes to the worst wait in it. */
export function LatencyHistogram() {
  const { info, view } = useTrace();
  const thread = useTraceView(selectedThreadOf) ?? null;
  const scope = useScope();
  const buckets = useTraceAnswer('trace', 'latencyHistogram', [thread, scope]).value;
  const tallest = Math.log1p(Math.max(...(buckets ?? []).map(({ count }) => count)));
  const total = buckets?.reduce((sum, { count }) => sum + count, 0) ?? 0;
  const worstOfAll = buckets?.at(-1)?.worst;
  return (
    <figure className={styles.histogram}>
      <figcaption>
        <strong>
          <Term hint={HINT}>Wakeup latency</Term>
        </strong>
        <Hint>{`${thread === null ? (scope.search ? 'Threads found' : 'All threads') : info.threads[thread].name}, ${plural(total, 'wakeup')}`}</Hint>
      </figcaption>
      <div className={styles.bars}>
        {buckets?.map(({ floorNs, count, worst }) => {
          const text = `${plural(count, 'wakeup')} of ${formatDuration(floorNs)} or more${worst ? `. Go to the worst, ${formatDuration(worst.toNs - worst.fromNs)}` : ''}`;
          return (
            <button
              key={floorNs}
              disabled={!worst}
              title={text}
              aria-label={text}
              onClick={() => worst && view.jumpTo(worst)}
            >
              <i style={{ height: `${(100 * Math.log1p(count)) / tallest}%` }} />
            </button>
          );
        })}
      </div>
      {buckets && worstOfAll && (
        <div className={styles.axis}>
          <span>{formatDuration(buckets[0].floorNs)}</span>
          <button
            onClick={() => view.jumpTo(worstOfAll)}
          >{`worst ${formatDuration(worstOfAll.toNs - worstOfAll.fromNs)}`}</button>
        </div>
      )}
    </figure>
  );
}
