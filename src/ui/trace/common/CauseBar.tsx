import { sum } from 'd3';
import { CAUSE_LOOKS, CAUSES, type Cause } from '../../../base/causes';
import { formatDuration, formatPercent } from '../../../base/units';
import styles from './CauseBar.module.css';
import { fillOf } from './labels';

interface CauseBarProps {
  /** By cause. */
  causesNs: readonly number[];
  /** The time that fills the width. */
  fullNs: number;
  hidden?: readonly Cause[];
  /** With it, each part is a button. */
  onPick?: (cause: Cause) => void;
  picked?: Cause;
  /** What each figure is followed by: " a second". */
  unit?: string;
}

/** One stacked bar. A part that has room names itself. */
export function CauseBar({
  causesNs,
  fullNs,
  hidden = [],
  onPick,
  picked,
  unit = '',
}: CauseBarProps) {
  const totalNs = sum(causesNs);
  const Part = onPick ? 'button' : 'span';
  return (
    <span className={styles.bar}>
      {CAUSES.filter((cause) => causesNs[cause] > 0 && !hidden.includes(cause)).map((cause) => {
        const [look, ns] = [CAUSE_LOOKS[cause], causesNs[cause]];
        const text = `${look.label} ${formatDuration(ns)}${unit}, ${formatPercent(ns / totalNs)}`;
        return (
          <Part
            key={cause}
            title={text}
            data-quiet={look.isQuiet}
            style={{ width: `${(100 * ns) / fullNs}%`, background: fillOf(look) }}
            {...(onPick && {
              tabIndex: -1,
              'aria-label': text,
              'aria-pressed': cause === picked,
              onClick: () => onPick(cause),
            })}
          >
            <i>{look.label}</i>
            <i>{formatDuration(ns)}</i>
          </Part>
        );
      })}
    </span>
  );
}
