import { LEFT, preorder, RIGHT } from './rb-tree';
import { type Shard, sideFor, type Thread } from './shard';

export interface DrawnNode {
  serial: number;
  parentSerial: number | null;
  tid: number;
  pid: number;
  refs: number;
  red: boolean;
  /** The in-order position, which a rotation never changes. */
  column: number;
  depth: number;
  /** Above 0, this stands for a whole subtree of so many threads. */
  folded: number;
}

const childrenOf = (node: Thread) => node.children.filter((child) => child !== null);
const isLeaf = (node: Thread) => !node.children[LEFT] && !node.children[RIGHT];

/** The nodes whose children are drawn: those above `tids`, then the highest while there is room. */
function unfolded(root: Thread, tids: number[], columns: number): Set<Thread> {
  const open = new Set<Thread>();
  let used = 1;
  const unfold = (node: Thread) => {
    if (!open.has(node)) used += childrenOf(node).length;
    open.add(node);
  };
  for (const tid of tids) {
    let node: Thread | null = root;
    for (; node; node = node.tid === tid ? null : node.children[sideFor(tid, node)]) unfold(node);
  }
  const queue = [root];
  for (const node of queue) {
    if (used + childrenOf(node).length <= columns) unfold(node);
    if (open.has(node)) queue.push(...childrenOf(node));
  }
  return open;
}

/** A shard's tree in about `columns` columns. The way to each of `tids` is never folded. */
export function drawTree({ tree: { root } }: Shard, tids: number[], columns: number): DrawnNode[] {
  if (!root) return [];
  const open = unfolded(root, tids, columns);
  const drawn: DrawnNode[] = [];
  const draw = (node: Thread | null, depth: number) => {
    if (!node) return;
    const { serial, tid, pid, refs, red, parent, children } = node;
    const folded = open.has(node) || isLeaf(node) ? 0 : preorder(node).length;
    if (!folded) draw(children[LEFT], depth + 1);
    const parentSerial = parent?.serial ?? null;
    drawn.push({ serial, parentSerial, tid, pid, refs, red, column: drawn.length, depth, folded });
    if (!folded) draw(children[RIGHT], depth + 1);
  };
  draw(root, 0);
  return drawn;
}
