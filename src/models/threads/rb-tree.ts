export const LEFT = 0;
export const RIGHT = 1;
export type Side = typeof LEFT | typeof RIGHT;

export interface TreeNode<Node> {
  red: boolean;
  parent: Node | null;
  readonly children: [Node | null, Node | null];
}

/** One change of shape or colour, reported just after it is made. */
export type TreeEvent<Node> =
  | { kind: 'link'; node: Node; parent: Node | null }
  | { kind: 'red-uncle'; node: Node; parent: Node; uncle: Node; grandparent: Node }
  | { kind: 'black-root'; node: Node }
  | { kind: 'unlink'; node: Node; heir: Node | null; bySuccessor: boolean }
  | { kind: 'black-nephews'; node: Node }
  | { kind: 'absorb'; node: Node }
  | { kind: 'rotate'; why: RotationCause; node: Node; sunk: Node; toward: Side };

export type RotationCause =
  'inner-child' | 'outer-child' | 'red-sibling' | 'inner-nephew' | 'outer-nephew';

const opposite = (side: Side): Side => (side === LEFT ? RIGHT : LEFT);

function sideOf<Node extends TreeNode<Node>>(node: Node | null, parent: Node): Side {
  return parent.children[LEFT] === node ? LEFT : RIGHT;
}

/**
 * A bottom-up red-black tree that takes the same shapes as tools/lib/rbtree.c. As there, the
 * caller does the search, and the tree only links, unlinks and rebalances.
 */
export class RbTree<Node extends TreeNode<Node>> {
  root: Node | null = null;
  size = 0;

  constructor(private readonly observe?: (event: TreeEvent<Node>) => void) {}

  insert(node: Node, parent: Node | null, side: Side): void {
    node.red = true;
    this.attach(node, parent, side);
    this.size++;
    this.observe?.({ kind: 'link', node, parent });
    this.fixRedPair(node);
  }

  erase(node: Node): void {
    const [left, right] = node.children;
    // The node whose position disappears: with two children, that is the successor's.
    let vacating = node;
    if (left && right) {
      for (vacating = right; vacating.children[LEFT];) vacating = vacating.children[LEFT];
    }
    const child = vacating.children[LEFT] ?? vacating.children[RIGHT];
    const holeParent = vacating.parent === node ? vacating : vacating.parent;
    const lostBlack = !vacating.red;
    this.replace(vacating, child);
    const bySuccessor = vacating !== node;
    if (bySuccessor) {
      this.replace(node, vacating);
      this.attach(node.children[LEFT], vacating, LEFT);
      this.attach(node.children[RIGHT], vacating, RIGHT);
      vacating.red = node.red;
    }
    this.size--;
    this.observe?.({ kind: 'unlink', node, heir: bySuccessor ? vacating : child, bySuccessor });
    if (lostBlack) this.fixMissingBlack(child, holeParent);
  }

  private fixRedPair(node: Node): void {
    let parent = node.parent;
    while (parent?.red) {
      // The root is black, so a red node has a parent.
      const grandparent = parent.parent!;
      const side = sideOf(parent, grandparent);
      const uncle = grandparent.children[opposite(side)];
      if (!uncle?.red) {
        if (sideOf(node, parent) !== side) {
          this.rotate(parent, side, 'inner-child');
          parent = node;
        }
        parent.red = false;
        grandparent.red = true;
        this.rotate(grandparent, opposite(side), 'outer-child');
        return;
      }
      parent.red = uncle.red = false;
      grandparent.red = true;
      this.observe?.({ kind: 'red-uncle', node, parent, uncle, grandparent });
      node = grandparent;
      parent = node.parent;
    }
    if (parent) return;
    node.red = false;
    this.observe?.({ kind: 'black-root', node });
  }

  /** Every path through `node`, which may be an empty place under `parent`, lacks one black. */
  private fixMissingBlack(node: Node | null, parent: Node | null): void {
    while (parent && !node?.red) {
      const near = sideOf(node, parent);
      const far = opposite(near);
      // The far side has a black node more than ours, so the sibling exists.
      let sibling = parent.children[far]!;
      if (sibling.red) {
        sibling.red = false;
        parent.red = true;
        this.rotate(parent, near, 'red-sibling');
        sibling = parent.children[far]!;
      }
      if (sibling.children.some((nephew) => nephew?.red)) {
        this.borrowFromSibling(parent, sibling, near);
        return;
      }
      sibling.red = true;
      this.observe?.({ kind: 'black-nephews', node: sibling });
      node = parent;
      parent = node.parent;
    }
    if (!node?.red) return;
    node.red = false;
    this.observe?.({ kind: 'absorb', node });
  }

  private borrowFromSibling(parent: Node, sibling: Node, near: Side): void {
    const far = opposite(near);
    if (!sibling.children[far]?.red) {
      // The kernel leaves the colours to the next rotation, which sets them all.
      this.rotate(sibling, far, 'inner-nephew');
      sibling = parent.children[far]!;
    }
    sibling.red = parent.red;
    parent.red = sibling.children[far]!.red = false;
    this.rotate(parent, near, 'outer-nephew');
  }

  private rotate(sunk: Node, toward: Side, why: RotationCause): void {
    const node = sunk.children[opposite(toward)]!;
    this.attach(node.children[toward], sunk, opposite(toward));
    this.replace(sunk, node);
    this.attach(sunk, node, toward);
    this.observe?.({ kind: 'rotate', why, node, sunk, toward });
  }

  private replace(old: Node, node: Node | null): void {
    this.attach(node, old.parent, old.parent ? sideOf(old, old.parent) : LEFT);
  }

  private attach(node: Node | null, parent: Node | null, side: Side): void {
    if (parent) parent.children[side] = node;
    else this.root = node;
    if (node) node.parent = parent;
  }
}

export function preorder<Node extends TreeNode<Node>>(node: Node | null, into: Node[] = []) {
  if (node) {
    into.push(node);
    for (const child of node.children) preorder(child, into);
  }
  return into;
}
