import type { CallNode } from '../../analysis/samples/call-tree';
import type { FlameFrame } from './flame';
import type { StackView } from './stack-view';

export type TreeRow = Omit<FlameFrame, 'left' | 'width'> & { isOpen?: boolean };

const MAX_ROWS = 20_000;
/** Until the user closes it, a row is open if it has this share of the whole. */
const OPEN_SHARE = 0.1;

/** The rows that show, each after its parent. `isOpen` is undefined for one with no children. */
export function treeRows(view: StackView): TreeRow[] {
  const { tree, settings, isFound } = view;
  const toggled = new Set(
    (settings.toggled ?? []).flatMap((path) => view.nodesOn(path).at(path.length) ?? []),
  );
  const whole = tree.weightOf(tree.root);
  const rows: TreeRow[] = [];
  const pending = tree
    .childrenOf(tree.root)
    .reverse()
    .map((node): [CallNode, number] => [node, -1]);
  while (pending.length > 0 && rows.length < MAX_ROWS) {
    const [node, parent] = pending.pop()!;
    const [name, total, children] = [view.nameOf(node), tree.weightOf(node), tree.childrenOf(node)];
    const opensItself =
      total >= OPEN_SHARE * whole && (!settings.isInverted || settings.focus !== undefined);
    const isOpen = children.length > 0 ? opensItself !== toggled.has(node) : undefined;
    rows.push({
      name,
      parent,
      depth: node.depth,
      total,
      self: tree.selfOf(node),
      isFound: isFound(name),
      isOpen,
    });
    if (isOpen) for (const child of children.reverse()) pending.push([child, rows.length - 1]);
  }
  return rows;
}
