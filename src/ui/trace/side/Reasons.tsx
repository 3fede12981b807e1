import { sum } from 'd3';
import { CAUSE_LOOKS } from '../../../base/causes';
import { formatDuration } from '../../../base/units';
import type { SliceDetails } from '../../../engine/trace-queries/slices';
import { Hint } from '../../kit/Workbench';
import { CauseLabel } from '../common/labels';
import { ShareBar } from './ShareBar';

const REASONS_SHOWN = 6;

/** The causes within some time, each with its evidence. */
export function Reasons({
  reasons,
  wholeNs,
}: {
  reasons: SliceDetails['reasons'];
  wholeNs: number;
}) {
  const restNs = sum(reasons.slice(REASONS_SHOWN), ({ ns }) => ns);
  return (
    <>
      {reasons.slice(0, REASONS_SHOWN).map(({ cause, ns, evidence }, rank) => (
        <div key={rank}>
          <ShareBar parts={[{ ns, colour: CAUSE_LOOKS[cause].colour }]} wholeNs={wholeNs}>
            <CauseLabel cause={cause} />
          </ShareBar>
          {evidence && <Hint>{evidence}</Hint>}
        </div>
      ))}
      {restNs > 0 && <Hint>{`And ${formatDuration(restNs)} in smaller ones.`}</Hint>}
    </>
  );
}
