import type { CallNode } from '../../analysis/samples/call-tree';
import type { FrameName } from '../../base/frame-names';
import type { StackView } from './stack-view';

export interface FlameFrame {
  name: FrameName;
  /** The index of its parent's frame, or -1. */
  parent: number;
  depth: number;
  /** Shares of the width. */
  left: number;
  width: number;
  total: number;
  self: number;
  isFound: boolean;
}

export type Flame = ReturnType<typeof flameOf>;

export const MAX_FRAMES = 60_000;

/** The frames that are over a pixel wide, each after its parent. The zoomed one and its callers fill the width. */
export function flameOf(view: StackView, pixels: number) {
  const { tree, isFound, settings } = view;
  const path = view.nodesOn(settings.zoom);
  const zoomed = path.at(-1)!;
  const zoomedWeight = tree.weightOf(zoomed);
  const frames: FlameFrame[] = [];
  const nodes: CallNode[] = [];
  const add = (node: CallNode, parent: number, left: number) => {
    const [name, total] = [view.nameOf(node), tree.weightOf(node)];
    const width = Math.min(total / zoomedWeight, 1);
    frames.push({
      name,
      parent,
      depth: node.depth,
      left,
      width,
      total,
      self: tree.selfOf(node),
      isFound: node.depth > 0 && isFound(name),
    });
    nodes.push(node);
  };
  if (zoomedWeight > 0) path.forEach((node, depth) => add(node, depth - 1, 0));
  for (let at = path.length - 1; at < frames.length && frames.length < MAX_FRAMES; at++) {
    let { left } = frames[at];
    for (const child of tree.childrenOf(nodes[at], zoomedWeight / pixels)) {
      add(child, at, left);
      left += frames.at(-1)!.width;
    }
  }
  return {
    frames,
    zoomedIndex: path.length - 1,
    whole: view.whole,
    foundWeight: settings.search?.trim() ? view.foundWeight(zoomed) : undefined,
    idleSamples: view.idleSamples,
    unnamedWeight: view.unnamedWeight,
  };
}
