import { curveBumpX, line } from 'd3';
import type { PlacedEdge } from '../../../engine/lock-queries/layout';
import type { EdgeLook } from './edge-looks';
import styles from './Graph.module.css';

const HEAD_LENGTH = 7;
const CORNER = 8;
const curve = line().curve(curveBumpX);

function pathOf({ points, isBack }: PlacedEdge): string {
  if (!isBack) {
    const [x, y] = points[points.length - 1];
    return curve([...points.slice(0, -1), [x - HEAD_LENGTH, y]]) ?? '';
  }
  const [[fromX, fromY], [, y], , [toX, toY]] = points;
  const turn = Math.sign(toX - fromX) * CORNER;
  return `M${fromX},${fromY} V${y - CORNER} q0,${CORNER} ${turn},${CORNER} H${toX - turn} q${turn},0 ${turn},${-CORNER} V${toY + HEAD_LENGTH}`;
}

function tintOf({ role, inDeadlock }: PlacedEdge, { evidence }: EdgeLook) {
  if (inDeadlock) return 'deadlock';
  return role === 'waits' || evidence ? role : 'unknown';
}

export function EdgeLine({ edge, look }: { edge: PlacedEdge; look: EdgeLook }) {
  const [x, y] = edge.points[edge.points.length - 1];
  const spread = 2.75 + look.width / 2;
  return (
    <g
      className={styles.edge}
      data-tint={tintOf(edge, look)}
      data-evidence={look.evidence}
      data-active={look.isActive}
    >
      <path className={styles.line} d={pathOf(edge)} strokeWidth={look.width} />
      <path
        className={styles.head}
        d={`M0,0 L${-HEAD_LENGTH},${-spread} V${spread} Z`}
        transform={`translate(${x},${y}) rotate(${edge.isBack ? -90 : 0})`}
      />
    </g>
  );
}

export function EdgeLabel({ edge, look }: { edge: PlacedEdge; look: EdgeLook }) {
  const lift = look.width / 2 + 2.5;
  return (
    <text className={styles.weight} x={edge.labelX} y={edge.labelY - lift}>
      {look.label}
    </text>
  );
}
