import type { CSSProperties } from 'react';
import { formatCount, plural } from '../../base/units';
import type { Frame } from '../../models/threads/walkthrough';
import type { ThreadsScenario } from '../../scenario/threads';
import { Segmented } from '../kit/fields';
import styles from './HeatMap.module.css';

const MEASURES = [
  { value: 'threads', label: 'Threads' },
  { value: 'lookups', label: 'Lookups' },
  { value: 'nodesVisited', label: 'Nodes visited' },
] as const;
const MOST_WITH_NAMES = 16;
const MOST_IN_A_ROW = 32;

interface Props {
  frame: Frame;
  measure: (typeof MEASURES)[number]['value'];
  onShow: (change: ThreadsScenario['view']) => void;
}

export function HeatMap({ frame, measure, onShow }: Props) {
  const setMeasure = (heat: Props['measure']) =>
    onShow({ heat: heat === 'threads' ? undefined : heat });
  const most = Math.max(1, ...frame.use.map((use) => use[measure]));
  const isRoomy = frame.use.length <= MOST_WITH_NAMES;
  const columns = Math.min(frame.use.length, isRoomy ? 8 : MOST_IN_A_ROW);
  return (
    <div className={styles.map}>
      <div className={styles.heading}>
        <h2>{plural(frame.use.length, 'shard')}</h2>
        <span className={styles.scale}>
          0 <i /> {formatCount(most)}
        </span>
        <Segmented label="Heat" options={MEASURES} value={measure} onChange={setMeasure} />
      </div>
      <div
        className={styles.cells}
        role="radiogroup"
        aria-label="Shard to show"
        data-roomy={isRoomy}
        style={{ '--columns': columns } as CSSProperties}
      >
        {frame.use.map((use, shard) => {
          const name = `Shard ${shard}: ${plural(use.threads, 'thread')}, ${plural(use.lookups, 'lookup')}, ${plural(use.nodesVisited, 'node')} visited`;
          const count = use[measure];
          return (
            <label key={shard} title={name} style={{ '--heat': count / most } as CSSProperties}>
              <input
                type="radio"
                name="shard"
                aria-label={name}
                checked={shard === frame.shard.index}
                readOnly
                onClick={() => onShow({ pinnedShard: shard })}
              />
              {isRoomy && <span>shard {shard}</span>}
              {use.lock !== 'none' && <b>{use.lock === 'read' ? 'R' : 'W'}</b>}
              {(isRoomy || (use.lock === 'none' && count > 0 && count < 1000)) && (
                <data value={count}>{formatCount(count)}</data>
              )}
            </label>
          );
        })}
      </div>
    </div>
  );
}
