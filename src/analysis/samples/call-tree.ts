import type { FunctionId } from '../../symbols/function-table';
import type { Lists } from '../../trace/list-table';

export interface TreeShape {
  /** From the innermost frames to their callers. */
  isInverted?: boolean;
  /** The one root: its callees, or when inverted its callers. */
  focus?: FunctionId;
}

/** The paths from `first` up to `end` in the tree's order, which share their first `depth` frames. */
export interface CallNode {
  id: FunctionId;
  depth: number;
  first: number;
  end: number;
  children?: CallNode[];
}

export const ROOT = -1;

/**
 * A call tree whose nodes are made when they are first looked at, by sorting that node's paths by their
 * next frame. A node's weight is a difference of running totals, so a new scope costs no walk.
 */
export class CallTree {
  readonly root: CallNode;
  /** Path ids, such that each node's lie together. */
  readonly order: Uint32Array;
  /** By path: where its first frame lies among the items, and how many it has. */
  private readonly firstItem: Uint32Array;
  private readonly lengths: Uint16Array;
  private readonly step: 1 | -1;
  private weights: Float64Array;
  private readonly totals: Float64Array;

  constructor(
    private readonly paths: Lists,
    { isInverted = false, focus }: TreeShape,
  ) {
    const { count, start, items } = paths;
    this.step = isInverted ? 1 : -1;
    this.firstItem = new Uint32Array(count);
    this.lengths = new Uint16Array(count);
    const order = new Uint32Array(count);
    let kept = 0;
    for (let path = 1; path < count; path++) {
      let [at, left] = [
        isInverted ? start[path] : start[path + 1] - 1,
        start[path + 1] - start[path],
      ];
      for (; focus !== undefined && left > 0 && items[at] !== focus; left--) at += this.step;
      this.firstItem[path] = at;
      this.lengths[path] = left;
      if (left > 0) order[kept++] = path;
    }
    this.order = order.subarray(0, kept);
    this.root = { id: ROOT, depth: 0, first: 0, end: kept };
    this.weights = new Float64Array(count);
    this.totals = new Float64Array(kept + 1);
  }

  /** `weights` is by path. */
  weigh(weights: Float64Array): void {
    if (weights === this.weights) return;
    this.weights = weights;
    this.addUp(0, this.order.length + 1);
  }

  weightOf({ first, end }: CallNode): number {
    return this.totals[end] - this.totals[first];
  }

  /** The weight of the paths that end at the node. They come before its children's. */
  selfOf(node: CallNode): number {
    const end = this.allChildren(node).at(0)?.first ?? node.end;
    return this.totals[end] - this.totals[node.first];
  }

  /** Those that weigh more than `least`, heaviest first. */
  childrenOf(node: CallNode, least = 0): CallNode[] {
    return this.allChildren(node)
      .filter((child) => this.weightOf(child) > least)
      .sort((a, b) => this.weightOf(b) - this.weightOf(a));
  }

  private addUp(first: number, end: number): void {
    const { totals, weights, order } = this;
    for (let at = first + 1; at < end; at++) totals[at] = totals[at - 1] + weights[order[at - 1]];
  }

  private allChildren(node: CallNode): CallNode[] {
    if (node.children) return node.children;
    const { order, firstItem, lengths, step } = this;
    const { items } = this.paths;
    const { depth, first, end } = node;
    const own = order.slice(first, end);
    const groups = new Map<FunctionId, CallNode>([[ROOT, { id: ROOT, depth, first, end: 0 }]]);
    const groupOfPath: CallNode[] = [];
    let latest = groups.get(ROOT)!;
    for (const path of own) {
      const id = depth < lengths[path] ? items[firstItem[path] + step * depth] : ROOT;
      if (id !== latest.id) {
        if (!groups.has(id)) groups.set(id, { id, depth: depth + 1, first, end: 0 });
        latest = groups.get(id)!;
      }
      latest.end++;
      groupOfPath.push(latest);
    }
    let next = first;
    for (const group of groups.values()) {
      const size = group.end;
      group.first = group.end = next;
      next += size;
    }
    own.forEach((path, at) => (order[groupOfPath[at].end++] = path));
    this.addUp(first, end);
    return (node.children = [...groups.values()].slice(1));
  }
}
