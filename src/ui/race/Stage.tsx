import type { RacePlay } from '../../engine/areas/race';
import type { Actor } from '../../models/races/race';
import { Hint } from '../kit/Workbench';
import { Lanes } from './Lanes';
import { Programs } from './Programs';
import { Blocks, Pointers, wakeupLanes, WakeupTrace } from './scenes';
import styles from './Stage.module.css';

interface Props {
  play: RacePlay;
  index: number;
  onStep: (step: number) => void;
  onMove: (actor: Actor) => void;
}

function Consequences(props: Props) {
  const { play, index } = props;
  if (play.race === 'wakeup-state') {
    const states = play.steps.slice(0, index + 1).map(({ state }) => state);
    return (
      <>
        <Lanes {...props} lanes={wakeupLanes(states)} />
        <WakeupTrace states={states} />
      </>
    );
  }
  return (
    <>
      <Lanes {...props} />
      {play.race === 'alert-swap' ? (
        <Blocks state={play.steps[index].state} />
      ) : (
        <Pointers state={play.steps[index].state} />
      )}
    </>
  );
}

export function Stage(props: Props) {
  return (
    <div className={styles.frame}>
      <div className={styles.stage}>
        <Programs {...props} />
        <div className={styles.consequences}>
          <Consequences {...props} />
        </div>
        {props.play.race === 'alert-swap' && (
          <Hint>
            The harm is our derivation, and needs the compiler to load twice. Upstream called the
            code potentially broken, and cited no observed failure.
          </Hint>
        )}
      </div>
    </div>
  );
}
