/** When a frame's stacks happened. */
import type { Scope } from '../../analysis/scope';
import { threadTrack, type Target } from '../../base/tracks';
import type { StackView } from './stack-view';

/** By path: 1 for those that go through the selected frame. */
function selectedPaths(view: StackView): Uint8Array {
  const { selected, focus } = view.settings;
  const isSelected = new Uint8Array(view.profile.paths.count);
  const node = view.nodesOn(selected).at(selected?.length ?? 0);
  if (node && (node.depth > 0 || focus !== undefined))
    for (const path of view.tree.order.subarray(node.first, node.end)) isSelected[path] = 1;
  return isSelected;
}

/** The weight in each column of the scope's range: of all stacks, and of the selected frame's. */
export function weightOverTime(view: StackView, scope: Scope, columns: number) {
  const [all, selected] = [0, 1].map(() => new Float64Array(columns));
  const isSelected = selectedPaths(view);
  const perColumn = columns / (scope.range.toNs - scope.range.fromNs || 1);
  view.profile.visit(scope, (path, weight, _, fromNs, toNs) => {
    const [from, to] = [
      (fromNs - scope.range.fromNs) * perColumn,
      (toNs - scope.range.fromNs) * perColumn,
    ];
    for (
      let column = Math.min(Math.floor(from), columns - 1);
      column <= to && column < columns;
      column++
    ) {
      const part =
        to > from
          ? (weight * (Math.min(to, column + 1) - Math.max(from, column))) / (to - from)
          : weight;
      all[column] += part;
      selected[column] += isSelected[path] * part;
      if (to === from) break;
    }
  });
  return { all, selected };
}

const MAX_STRETCHES = 200;

/** The selected frame's moments, heaviest first. Samples that follow each other on a thread are one stretch. */
export function stretchesOf(view: StackView, scope: Scope): (Target & { weight: number })[] {
  const isSelected = selectedPaths(view);
  const stretches: (Target & { weight: number })[] = [];
  const open = new Map<number, (typeof stretches)[number]>();
  view.profile.visit(scope, (path, weight, thread, fromNs, toNs) => {
    const earlier = open.get(thread);
    if (isSelected[path] === 0 || thread < 0 || Number.isNaN(fromNs)) open.delete(thread);
    else if (earlier && toNs === fromNs && fromNs >= earlier.toNs)
      Object.assign(earlier, { toNs, weight: earlier.weight + weight });
    else {
      const stretch = { track: threadTrack(thread), fromNs, toNs, weight };
      stretches.push(stretch);
      open.set(thread, stretch);
    }
  });
  return stretches.sort((a, b) => b.weight - a.weight).slice(0, MAX_STRETCHES);
}
