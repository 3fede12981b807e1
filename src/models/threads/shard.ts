import { LEFT, RbTree, RIGHT, type Side, type TreeEvent, type TreeNode } from './rb-tree';

export const UNKNOWN_PID = -1;

export interface Thread extends TreeNode<Thread> {
  /** Counts creations, since a tid can be live and dead at once. */
  readonly serial: number;
  readonly tid: number;
  pid: number;
  refs: number;
}

export type Lock = 'read' | 'write' | 'none';

/** perf casts the tid to unsigned, so -1 lands in the last of 256 shards. */
export function shardIndex(tid: number, shards: number): number {
  return (tid >>> 0) % shards;
}

export function sideFor(tid: number, node: Thread): Side {
  return tid < node.tid ? LEFT : RIGHT;
}

/** One `struct threads` of Linux 6.1, with counts of its use. */
export class Shard {
  readonly tree: RbTree<Thread>;
  /** Oldest first. */
  readonly dead = new Set<Thread>();
  lastMatch: Thread | null = null;
  lock: Lock = 'none';
  lookups = 0;
  cacheHits = 0;
  nodesVisited = 0;

  constructor(
    readonly index: number,
    observe?: (event: TreeEvent<Thread>) => void,
  ) {
    this.tree = new RbTree(observe);
  }

  /** Finds a live thread without touching the cache or the counts. */
  peek(tid: number): Thread | null {
    let node = this.tree.root;
    while (node && node.tid !== tid) node = node.children[sideFor(tid, node)];
    return node;
  }
}
