import type { KeyboardEvent } from 'react';
import type { PlacedNode } from '../../../engine/lock-queries/layout';
import styles from './Graph.module.css';

interface NodeProps {
  node: PlacedNode;
  isActive: boolean;
  isSelected: boolean;
  inDeadlock: boolean;
  onPress: (() => void) | undefined;
}

function nameOf({ kind, label, detail }: PlacedNode, inDeadlock: boolean): string {
  const name = kind === 'rest' ? `${label}: unfold` : `${label} ${detail}`.trim();
  return inDeadlock ? `${name}, deadlocked` : name;
}

export function GraphNode({ node, isActive, isSelected, inDeadlock, onPress }: NodeProps) {
  const { kind, x, y, width, height, shortLabel, detail } = node;
  const onKeyDown = (event: KeyboardEvent) => {
    if (event.key !== 'Enter' && event.key !== ' ') return;
    event.preventDefault();
    onPress?.();
  };
  const asButton = onPress && { role: 'button', tabIndex: 0, onClick: onPress, onKeyDown };
  return (
    <g
      className={styles.node}
      transform={`translate(${x},${y})`}
      data-kind={kind}
      data-active={isActive}
      data-selected={isSelected}
      data-deadlock={inDeadlock}
      {...asButton}
    >
      <title>{nameOf(node, inDeadlock)}</title>
      <rect
        x={-width / 2}
        y={-height / 2}
        width={width}
        height={height}
        rx={kind === 'lock' ? 6 : height / 2}
      />
      {kind === 'lock' ? (
        <>
          <text className={styles.lockName} y={-2.5}>
            {shortLabel}
          </text>
          <text className={styles.detail} y={11}>
            {inDeadlock ? detail.replace(/,.*/, ', in a deadlock') : detail}
          </text>
        </>
      ) : (
        <text y={4}>
          {shortLabel}
          {detail && <tspan className={styles.detail}>{`\u200e ${detail}`}</tspan>}
        </text>
      )}
    </g>
  );
}
