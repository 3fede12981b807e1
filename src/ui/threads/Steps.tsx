import { PinOff } from 'lucide-react';
import { useMemo } from 'react';
import { withoutUnset } from '../../base/json-values';
import { formatCount } from '../../base/units';
import type { ShardPicture } from '../../models/threads/walkthrough';
import type { ThreadsScenario } from '../../scenario/threads';
import { Button } from '../kit/Button';
import { remPixels, useSize } from '../kit/use-size';
import { Badge } from '../kit/Workbench';
import { adjustScenario } from '../shell/workspace';
import { useEngine } from '../worker/use-engine';
import { HeatMap } from './HeatMap';
import styles from './Steps.module.css';
import { TableTerm } from './terms';
import { columnsThatFit, Tree } from './Tree';
import tree from './Tree.module.css';

/** The run and its current step. The frame depends on the room, since a large tree is folded. */
export function useSteps(scenario: ThreadsScenario, model: ThreadsScenario, step: number) {
  const { pinnedShard: chosen, heat } = scenario.view ?? {};
  const show = (change: ThreadsScenario['view']) =>
    adjustScenario({ ...scenario, view: withoutUnset({ ...scenario.view, ...change }) });
  const [roomRef, pixels] = useSize();
  const room = { width: pixels.width / remPixels(), height: pixels.height / remPixels() };
  const columns = columnsThatFit(room.width);
  const pinned = chosen !== undefined && chosen < scenario.shards ? chosen : undefined;
  const request = useMemo(() => ({ step, columns, shard: pinned }), [step, columns, pinned]);
  const isShown = !scenario.compare;
  const outline = useEngine('threads', 'outline', isShown ? [model] : null);
  const frame = useEngine('threads', 'frame', isShown ? [model, request] : null).value;
  return { outline: outline.value, error: outline.error, frame, pinned, heat, show, roomRef, room };
}

export type Steps = ReturnType<typeof useSteps>;

function DeadList({ dead, deadCount }: ShardPicture) {
  return (
    <span role="group" aria-label="Dead list">
      <TableTerm name="Dead list" /> {deadCount === 0 && <Badge>empty</Badge>}
      {deadCount > dead.length && `${formatCount(deadCount - dead.length)} older, then `}
      {dead.map(({ serial, tid, refs }) => (
        <Badge key={serial} tone="bad">{`${tid} · ${refs} ${refs === 1 ? 'ref' : 'refs'}`}</Badge>
      ))}
    </span>
  );
}

function Legend() {
  return (
    <p className={styles.legend}>
      <span className={tree.red}>red</span>
      <span className={tree.black}>black</span>
      <span className={tree.folded}>+n folded</span>
      <span>
        <b>★</b> last_match
      </span>
      <span>
        Corner number: <TableTerm name="references" />
      </span>
      <span>Thick line: this lookup's path</span>
    </p>
  );
}

export function StepsPicture({ frame, pinned, heat, show, roomRef, room }: Steps) {
  if (!frame) return null;
  const { shard } = frame;
  const isLocked = shard.lock !== 'none';
  return (
    <div className={styles.steps}>
      <HeatMap frame={frame} measure={heat ?? 'threads'} onShow={show} />
      <div className={styles.shard}>
        <div className={styles.state}>
          <h2>Shard {shard.index}</h2>
          <span role="group" aria-label="Lock">
            <TableTerm name="Lock" />{' '}
            <Badge tone={isLocked ? 'warn' : undefined}>{isLocked ? shard.lock : 'free'}</Badge>
          </span>
          <span>
            <TableTerm name="last_match" /> <Badge>{shard.lastMatch?.tid ?? 'NULL'}</Badge>
          </span>
          <DeadList {...shard} />
          {pinned !== undefined && (
            <Button variant="quiet" icon={PinOff} onClick={() => show({ pinnedShard: undefined })}>
              Follow the steps
            </Button>
          )}
        </div>
        {/* oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- it scrolls, so keys must reach it */}
        <div ref={roomRef} className={styles.room} role="group" aria-label="Tree" tabIndex={0}>
          {room.width > 0 && <Tree key={shard.index} shard={shard} {...room} />}
        </div>
        <Legend />
      </div>
    </div>
  );
}
