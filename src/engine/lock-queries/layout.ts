/** Lays each connected part of the graph out in layers, and stacks the parts. Sizes are pixels at 16 to the rem. */
import { Graph, layout } from '@dagrejs/dagre';
import { clipped } from '../../base/clipped';
import type { GraphEdge, GraphNode } from './graph';

export interface Box {
  /** Its middle. */
  x: number;
  y: number;
  width: number;
  height: number;
}
export type PlacedNode = GraphNode & Box & { shortLabel: string };
export type PlacedEdge = GraphEdge & {
  /** From the source's border to the target's. */
  points: [x: number, y: number][];
  /** It closes a cycle, and runs back underneath. */
  isBack: boolean;
  labelX: number;
  labelY: number;
};

const MARGIN = 7;
const PART_GAP = 14;
const LAYER_GAP = 66;
const ROW_GAP = 5;
const BACK_EDGE_GAP = 15;
const LABEL_WIDTH = 47;
const ARROW_ROOM = 6;
const MAX_LABEL_CHARS = 22;
const LOCK_WIDTH = 112;

function sized(node: GraphNode) {
  const shortLabel = clipped(node.label, MAX_LABEL_CHARS);
  // East Asian letters are about twice as wide.
  const columns = shortLabel.replace(/[\u2e80-\uffff]/g, '..').length;
  if (node.kind === 'lock') {
    const width = Math.max(6.6 * columns + 16, 5.6 * node.detail.length + 16, LOCK_WIDTH);
    return { ...node, shortLabel, width, height: 36 };
  }
  return { ...node, shortLabel, width: 6.3 * (columns + node.detail.length) + 26, height: 21 };
}

/** In the order of their first nodes. */
function connectedParts(nodes: GraphNode[], edges: GraphEdge[]) {
  const partOf = new Map(nodes.map(({ id }, index) => [id, index]));
  for (const { from, to } of edges) {
    const ends = [partOf.get(from) ?? 0, partOf.get(to) ?? 0];
    for (const [id, part] of partOf)
      if (part === Math.max(...ends)) partOf.set(id, Math.min(...ends));
  }
  return Array.from(new Set(partOf.values()), (part) => ({
    nodes: nodes.filter(({ id }) => partOf.get(id) === part),
    edges: edges.filter(({ from }) => partOf.get(from) === part),
  }));
}

/** The edges that close cycles, in a walk from the threads that only wait. */
function backEdges(edges: GraphEdge[]): Set<GraphEdge> {
  const back = new Set<GraphEdge>();
  const onPath = new Map<string, boolean>();
  const visit = (id: string) => {
    if (onPath.has(id)) return;
    onPath.set(id, true);
    for (const edge of edges.filter(({ from }) => from === id)) {
      if (onPath.get(edge.to)) back.add(edge);
      else visit(edge.to);
    }
    onPath.set(id, false);
  };
  const targets = new Set(edges.map(({ to }) => to));
  for (const { from } of edges) if (!targets.has(from)) visit(from);
  for (const { from } of edges) visit(from);
  return back;
}

/** The label sits at the thread's end, where the edges of one lock have not met yet. */
function forwardEdge(edge: GraphEdge, from: Box, to: Box): PlacedEdge {
  const [startX, endX] = [from.x + from.width / 2, to.x - to.width / 2];
  const waits = edge.role === 'waits';
  const labelX = waits ? startX + LABEL_WIDTH / 2 : endX - ARROW_ROOM - LABEL_WIDTH / 2;
  const labelY = waits ? from.y : to.y;
  const bendX = labelX + (waits ? LABEL_WIDTH : -LABEL_WIDTH) / 2;
  const points: PlacedEdge['points'] = [
    [startX, from.y],
    [bendX, labelY],
    [endX, to.y],
  ];
  return { ...edge, points, isBack: false, labelX, labelY };
}

function backEdge(edge: GraphEdge, from: Box, to: Box, y: number): PlacedEdge {
  const points: PlacedEdge['points'] = [
    [from.x, from.y + from.height / 2],
    [from.x, y],
    [to.x, y],
    [to.x, to.y + to.height / 2],
  ];
  return { ...edge, points, isBack: true, labelX: (from.x + to.x) / 2, labelY: y };
}

const lockCount = (nodes: GraphNode[]) => nodes.filter(({ kind }) => kind === 'lock').length;

function placePart(nodes: GraphNode[], edges: GraphEdge[], top: number) {
  const back = backEdges(edges);
  const boxes = new Map(nodes.map((node) => [node.id, { ...sized(node), x: 0, y: 0 }]));
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    ranksep: LAYER_GAP,
    nodesep: ROW_GAP,
    edgesep: ROW_GAP,
  });
  const targets = new Set(edges.map(({ to }) => to));
  for (const box of boxes.values()) graph.setNode(box.id, box);
  for (const edge of edges) if (!back.has(edge)) graph.setEdge(edge.from, edge.to, {});
  layout(graph, {
    disableOptimalOrderHeuristic: lockCount(nodes) === 1,
  });

  const placed = [...boxes.values()];
  const sources = new Set(edges.map(({ from }) => from));
  const layerWidth = (x: number) =>
    Math.max(...placed.filter((box) => box.x === x).map(({ width }) => width));
  const slack = placed.map((box) => (layerWidth(box.x) - box.width) / 2);
  for (const [index, box] of placed.entries()) {
    box.y += top;
    box.x += targets.has(box.id) ? (sources.has(box.id) ? 0 : -slack[index]) : slack[index];
  }
  let bottom = Math.max(...placed.map(({ y, height }) => y + height / 2));
  const routed = edges.map((edge) => {
    const [from, to] = [boxes.get(edge.from)!, boxes.get(edge.to)!];
    return back.has(edge)
      ? backEdge(edge, from, to, (bottom += BACK_EDGE_GAP))
      : forwardEdge(edge, from, to);
  });
  const lockX = Math.min(...placed.filter(({ kind }) => kind === 'lock').map(({ x }) => x));
  return { nodes: placed, edges: routed, lockX, bottom: bottom + (back.size > 0 ? ROW_GAP : 0) };
}

/** Deadlocks go on top, then chains, then single locks. */
export function layOut(nodes: GraphNode[], edges: GraphEdge[]) {
  let top = MARGIN;
  const rank = (part: { nodes: GraphNode[]; edges: GraphEdge[] }) =>
    part.edges.some(({ inDeadlock }) => inDeadlock) ? 0 : lockCount(part.nodes) > 1 ? 1 : 2;
  const ranked = connectedParts(nodes, edges).sort((a, b) => rank(a) - rank(b));
  const parts = ranked.map((part) => {
    const placed = placePart(part.nodes, part.edges, top);
    top = placed.bottom + PART_GAP;
    return placed;
  });
  // The first locks of all parts stand in one column.
  const column = MARGIN + Math.max(0, ...parts.map(({ lockX }) => lockX));
  const placedNodes: PlacedNode[] = parts.flatMap((part) =>
    part.nodes.map((node) => ({ ...node, x: node.x + column - part.lockX })),
  );
  const placedEdges = parts.flatMap(({ edges: routed, lockX }) =>
    routed.map((edge): PlacedEdge => ({
      ...edge,
      labelX: edge.labelX + column - lockX,
      points: edge.points.map(([x, y]) => [x + column - lockX, y]),
    })),
  );
  const right = Math.max(0, ...placedNodes.map(({ x, width }) => x + width / 2));
  return {
    nodes: placedNodes,
    edges: placedEdges,
    width: right + MARGIN,
    height: top - PART_GAP + MARGIN,
  };
}
