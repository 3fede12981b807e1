/** The Stacks tab's questions, answered in the worker that holds the trace. */
import { functionTable, functionWeights } from '../../analysis/samples/function-weights';
import type { ScopeChoice } from '../../analysis/scope';
import { frameKey } from '../../base/frame-names';
import type { StacksView } from '../../scenario/stacks';
import { currentAnalysis, currentScope } from '../open-analysis';
import { foldedLines, pprofOf, svgOf } from '../stack-queries/exports';
import { flameOf } from '../stack-queries/flame';
import { stretchesOf, weightOverTime } from '../stack-queries/moments';
import { StackView } from '../stack-queries/stack-view';
import { treeRows } from '../stack-queries/tree-rows';
import { unnamedFiles } from '../stack-queries/unnamed';

const viewOf = (settings: StacksView, scope: ScopeChoice) =>
  new StackView(currentAnalysis(), settings, scope);

export const flame = (settings: StacksView, scope: ScopeChoice, pixels: number) =>
  flameOf(viewOf(settings, scope), pixels);

export function tree(settings: StacksView, scope: ScopeChoice) {
  const view = viewOf(settings, scope);
  return { rows: treeRows(view), whole: view.whole };
}

/** Those that the search finds, if there is one. `keys` names each row's function. */
export function functions(settings: StacksView, scope: ScopeChoice, limit: number) {
  const view = viewOf(settings, scope);
  const all = functionWeights(view.profile.paths, view.weights, view.functions);
  const rows = settings.search?.trim() ? all.filter(view.isFound) : all;
  return {
    ...functionTable(view.profile.weighing, rows, view.whole, limit),
    keys: rows.slice(0, limit).map(frameKey),
  };
}

/** Over the whole trace, so that a range can be picked on it. */
export const overTime = (settings: StacksView, scope: ScopeChoice, columns: number) =>
  weightOverTime(viewOf(settings, scope), currentScope({ search: scope.search }), columns);

export const stretches = (settings: StacksView, scope: ScopeChoice) =>
  stretchesOf(viewOf(settings, scope), currentScope(scope));

export const unnamed = (settings: StacksView, scope: ScopeChoice) =>
  unnamedFiles(viewOf(settings, scope));

export function exported(
  format: 'folded' | 'svg' | 'pprof',
  settings: StacksView,
  scope: ScopeChoice,
): Blob {
  const view = viewOf(settings, scope);
  if (format === 'svg') return new Blob([svgOf(view)], { type: 'image/svg+xml' });
  return new Blob(
    format === 'pprof' ? [pprofOf(view)] : Array.from(foldedLines(view), (line) => `${line}\n`),
  );
}
