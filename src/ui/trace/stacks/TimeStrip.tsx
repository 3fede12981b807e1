import { max } from 'd3';
import { useMemo } from 'react';
import { formatDuration } from '../../../base/units';
import { useSize } from '../../kit/use-size';
import { useClock } from '../common/labels';
import { useTrace, useTraceAnswer, useTraceView } from '../session/context';
import { followDrag } from '../timeline/drag';
import { useSettingsWithout } from './settings';
import styles from './Stacks.module.css';

const COLUMN_PIXELS = 6;

const outline = (weights: Float64Array, tallest: number) =>
  `M0 1${Array.from(weights, (weight, at) => `V${1 - weight / tallest}H${at + 1}`).join('')}V1z`;

/** The weight over the whole trace, with the selected frame's part of it. A drag selects a range. */
export function TimeStrip() {
  const { info, view } = useTrace();
  const { durationNs } = info;
  const range = useTraceView((view) => view.range);
  const search = useTraceView((view) => view.search);
  const scope = useMemo(() => ({ search }), [search]);
  const [measure, { width }] = useSize();
  const clock = useClock();
  const settings = useSettingsWithout('search', 'zoom', 'toggled', 'view');
  const columns = Math.ceil(width / COLUMN_PIXELS);
  const weights = useTraceAnswer(
    'stacks',
    'overTime',
    columns > 0 ? [settings, scope, columns] : null,
  ).value;
  const tallest = max(weights?.all ?? []) || 1;
  return (
    <div className={styles.strip}>
      <span>{clock(0, 2)} s</span>
      <div
        ref={measure}
        title="Weight over time. Drag to select a range."
        onPointerDown={(press) =>
          followDrag(press, {
            move: (start, now) => view.setRange(start * durationNs, now * durationNs),
            click: () => view.set({ range: null }),
          })
        }
      >
        {weights && (
          <svg
            viewBox={`0 0 ${weights.all.length} 1`}
            preserveAspectRatio="none"
            role="img"
            aria-label={`Weight over the ${formatDuration(durationNs)} of the trace`}
          >
            <path d={outline(weights.all, tallest)} fill="var(--line-strong)" />
            <path d={outline(weights.selected, tallest)} fill="var(--accent)" />
          </svg>
        )}
        {range && (
          <i
            style={{
              left: `${(100 * range.fromNs) / durationNs}%`,
              width: `${(100 * (range.toNs - range.fromNs)) / durationNs}%`,
            }}
          />
        )}
      </div>
      <span>{clock(durationNs, 2)} s</span>
    </div>
  );
}
