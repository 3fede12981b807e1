import { useEffect, useRef } from 'react';
import { formatCount, plural } from '../../base/units';
import type { DrawnNode } from '../../models/threads/tree-picture';
import type { ShardPicture } from '../../models/threads/walkthrough';
import styles from './Tree.module.css';

/** Sizes in rem. Nodes of one level are at least two columns apart. */
const MIN_COLUMN = 1.875;
const MAX_COLUMN = 4.5;
const MIN_LEVEL = 1.625;
const MAX_LEVEL = 5;
const MARGIN = { x: 2.5, y: 1.75 };

export const columnsThatFit = (width: number) =>
  Math.max(7, Math.floor((width - 2 * MARGIN.x) / MIN_COLUMN));

function spread(room: number, margin: number, gaps: number, min: number, max: number) {
  const gap = Math.min(Math.max((room - 2 * margin) / Math.max(gaps, 1), min), max);
  return { gap, size: gaps * gap + 2 * margin };
}

function describe({ tid, pid, refs, red, folded }: DrawnNode): string {
  if (folded) return `A subtree of ${plural(folded, 'thread')}`;
  const process = pid === -1 ? 'unknown' : pid;
  return `tid ${tid}, pid ${process}, ${red ? 'red' : 'black'}, ${plural(refs, 'reference')}`;
}

/** `width` and `height` are the room in rem. A tree that needs more scrolls to the step's thread. */
export function Tree(props: { shard: ShardPicture; width: number; height: number }) {
  const { nodes, focus, path, lastMatch } = props.shard;
  const focused = useRef<HTMLLIElement>(null);
  useEffect(() => {
    focused.current?.scrollIntoView({ block: 'nearest', inline: 'nearest' });
  }, [props.shard]);
  if (nodes.length === 0) return <p className={styles.empty}>This shard's tree is empty.</p>;

  const deepest = Math.max(...nodes.map(({ depth }) => depth));
  const across = spread(props.width, MARGIN.x, nodes.length - 1, MIN_COLUMN, MAX_COLUMN);
  const down = spread(props.height, MARGIN.y, deepest, MIN_LEVEL, MAX_LEVEL);
  const left = MARGIN.x + Math.max(0, (props.width - across.size) / 2);
  const x = ({ column }: DrawnNode) => left + column * across.gap;
  const y = ({ depth }: DrawnNode) => MARGIN.y + depth * down.gap;
  const isOnPath = ({ tid }: DrawnNode) => path.includes(tid);

  const edge = (node: DrawnNode) => {
    const parent = nodes.find(({ serial }) => serial === node.parentSerial) ?? node;
    const [dx, dy] = [x(parent) - x(node), y(parent) - y(node)];
    return (
      <i
        key={node.serial}
        className={styles.edge}
        data-path={isOnPath(node) && isOnPath(parent)}
        style={{
          translate: `${x(node)}rem ${y(node)}rem`,
          rotate: `${Math.atan2(dy, dx)}rad`,
          width: `${Math.hypot(dx, dy)}rem`,
        }}
      />
    );
  };
  return (
    <div className={styles.tree} style={{ width: `${across.size}rem`, height: `${down.size}rem` }}>
      {nodes.map(edge)}
      <ul aria-label="Tree, by ascending tid">
        {nodes.map((node) => (
          <li
            key={node.serial}
            ref={node.serial === focus ? focused : undefined}
            className={styles[node.folded ? 'folded' : node.red ? 'red' : 'black']}
            title={describe(node)}
            aria-label={describe(node)}
            aria-current={node.serial === focus}
            style={{ left: `${x(node)}rem`, top: `${y(node)}rem` }}
          >
            {node.folded ? `+${formatCount(node.folded)}` : node.tid}
            {node.serial === lastMatch?.serial && <b>★</b>}
            {!node.folded && <small data-held={node.refs > 1}>{node.refs}</small>}
          </li>
        ))}
      </ul>
    </div>
  );
}
