import { formatBound, formatDuration, plural } from '../../../base/units';
import { Term } from '../../kit/Term';
import { Hint } from '../../kit/Workbench';
import { useScope, useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { selectedThreadOf } from '../session/view-state';
import styles from './Tables.module.css';

const HINT = 'The time from a waking to running. Each bar spans twice the time of the one before.';

/** For the selected thread, or for all. A bar goes to the worst wait in it. */
export function LatencyHistogram() {
  const { info, view } = useTrace();
  const thread = useTraceView(selectedThreadOf) ?? null;
  const scope = useScope();
  const buckets = useTraceAnswer('trace', 'distribution', [
    'wake',
    scope,
    0,
    undefined,
    thread ?? undefined,
  ]).value?.buckets;
  const most = Math.max(...(buckets ?? []).map(({ count }) => count), 1);
  const heightOf = (count: number) => `${(100 * Math.log1p(count)) / Math.log1p(most)}%`;
  const powers = Array.from(
    { length: Math.floor(Math.log10(most)) + 1 },
    (_, power) => 10 ** power,
  );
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
        {total > 0 &&
          powers.map((count) => (
            <span key={count} style={{ bottom: heightOf(count) }}>
              {count < 1000 ? count : count < 1e6 ? `${count / 1e3}k` : `${count / 1e6}M`}
            </span>
          ))}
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
              <i style={{ height: heightOf(count) }} />
            </button>
          );
        })}
      </div>
      {buckets && worstOfAll && (
        <div className={styles.ticks}>
          {buckets.map(({ floorNs }, at) => (
            <span key={floorNs}>
              {at % Math.ceil(buckets.length / 3) === 0 && <i>{formatBound(floorNs)}</i>}
            </span>
          ))}
        </div>
      )}
      {worstOfAll && (
        <div className={styles.axis}>
          <span>Both axes: log</span>
          <button
            onClick={() => view.jumpTo(worstOfAll)}
          >{`worst ${formatDuration(worstOfAll.toNs - worstOfAll.fromNs)}`}</button>
        </div>
      )}
    </figure>
  );
}
