import { X } from 'lucide-react';
import { formatDuration } from '../../base/units';
import { IconButton } from '../kit/Button';
import { Term } from '../kit/Term';
import { Hint } from '../kit/Workbench';
import { useClock } from './common/labels';
import { useTrace, useTraceView } from './session/context';
import styles from './Trace.module.css';

/** Says what the tables cover. */
export function RangeChip() {
  const { view } = useTrace();
  const range = useTraceView((view) => view.range);
  const clock = useClock();
  if (!range)
    return (
      <Hint>
        <Term hint="Drag on the ruler to select a range. Every figure then follows it.">
          Whole trace
        </Term>
      </Hint>
    );
  return (
    <span className={styles.chip}>
      {`Range: ${formatDuration(range.toNs - range.fromNs)} from ${clock(range.fromNs, 6)} s`}
      <IconButton icon={X} label="Clear the range" onClick={() => view.set({ range: null })} />
    </span>
  );
}
