import { sharedNames, type FrameName } from '../../base/frame-names';
import { MAX_FRAMES, type FlameFrame } from '../stack-queries/flame';
import { askBoth, type AskSide, type Both } from './side';

interface Node {
  name: FrameName;
  weights: Both<number>;
  children: Map<string, Node>;
}

export type DifferenceFrame = FlameFrame & { weights: Both<number> };

const nodeOf = (name: FrameName): Node => ({ name, weights: [0, 0], children: new Map() });
const sizeOf = ({ weights }: Node) => weights[0] + weights[1];

/** Frames go by their names alone, since a file's path may differ between the two. */
async function mergedTree(sides: Both<AskSide>, weight: string) {
  const facts = await askBoth(sides, (ask) => ask('facts'));
  const isTimed = facts.every(({ countedNs }) => countedNs > 0);
  const root = nodeOf({ name: 'all', kind: 'thread', module: '', isUnnamed: false });
  const both = await askBoth(sides, (ask) => ask('stacks', weight));
  const shared = sharedNames(both.map(({ names }) => names));
  for (const [side, { names: own, stacks }] of both.entries()) {
    const names = own.map(shared);
    for (const stack of stacks) {
      const amount = isTimed ? (stack.weight * 1e9) / facts[side].countedNs : stack.weight;
      let node = root;
      node.weights[side] += amount;
      for (const id of stack.frames) {
        const name = names[id];
        if (!node.children.has(name.name)) node.children.set(name.name, nodeOf(name));
        node = node.children.get(name.name)!;
        node.weights[side] += amount;
      }
    }
  }
  return { root, isTimed };
}

/** Both sides' stacks in one graph. A frame is as wide as its two weights together, so that one which is gone still shows. */
export async function flameDifference(
  sides: Both<AskSide>,
  weight: string,
  zoom: readonly string[],
  pixels: number,
) {
  const { root, isTimed } = await mergedTree(sides, weight);
  const nodes = [root];
  for (const name of zoom) {
    const child = nodes.at(-1)!.children.get(name);
    if (!child) break;
    nodes.push(child);
  }
  const zoomedIndex = nodes.length - 1;
  const whole = sizeOf(nodes[zoomedIndex]);
  const frameOf = (node: Node, parent: number, depth: number, left: number): DifferenceFrame => ({
    name: node.name,
    weights: node.weights,
    parent,
    depth,
    left,
    width: Math.min(sizeOf(node) / whole, 1),
    total: sizeOf(node),
    self: 0,
    isFound: false,
  });
  const frames = whole > 0 ? nodes.map((node, depth) => frameOf(node, depth - 1, depth, 0)) : [];
  for (let at = zoomedIndex; at < frames.length && frames.length < MAX_FRAMES; at++) {
    let { left } = frames[at];
    for (const child of [...nodes[at].children.values()].sort((a, b) => sizeOf(b) - sizeOf(a))) {
      if (sizeOf(child) / whole < 0.5 / pixels) break;
      nodes.push(child);
      left += frames[frames.push(frameOf(child, at, frames[at].depth + 1, left)) - 1].width;
    }
  }
  return { frames, zoomedIndex, isTimed };
}
