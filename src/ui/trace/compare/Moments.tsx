import type { Target } from '../../../base/tracks';
import { Button } from '../../kit/Button';
import { SIDE_NAMES, useShowMoment } from './pairing';

/** Links to the worst moment on each side that has one. */
export function Moments({
  worst,
  label = 'Worst moment:',
}: {
  worst: readonly (Target | undefined)[];
  label?: string;
}) {
  const show = useShowMoment();
  return (
    <span>
      {label}{' '}
      {worst.map(
        (target, side) =>
          target && (
            <span key={side}>
              {side > 0 && worst[0] && ' · '}
              <Button
                variant="link"
                title={`Show the worst moment ${SIDE_NAMES[side].toLowerCase()} on its timeline`}
                onClick={() => show(side, target)}
              >
                {SIDE_NAMES[side].toLowerCase()}
              </Button>
            </span>
          ),
      )}
    </span>
  );
}
