import type { Analysis } from '../../analysis/analyse';
import { CallTree, ROOT, type CallNode } from '../../analysis/samples/call-tree';
import { samples } from '../../analysis/samples/feature';
import { Profile } from '../../analysis/samples/profile';
import type { ScopeChoice } from '../../analysis/scope';
import { causeOfKey } from '../../base/causes';
import { frameKey, type FrameName } from '../../base/frame-names';
import { InputError } from '../../base/input-error';
import { latest } from '../../base/once';
import type { StacksView } from '../../scenario/stacks';

const [profiles, trees, weights, matches] = [
  latest<Profile>(),
  latest<CallTree>(),
  latest<Float64Array>(),
  latest<Uint8Array>(),
];

const ALL: FrameName = { name: 'all', kind: 'thread', module: '', isUnnamed: false };

/** A trace's stacks, as the Stacks tab's settings and a scope show them. Each part is worked out again only if its own settings change. */
export class StackView {
  readonly profile: Profile;
  /** By path. */
  readonly weights: Float64Array;
  readonly functions: readonly FrameName[];

  constructor(
    readonly analysis: Analysis,
    readonly settings: StacksView,
    private readonly scope: ScopeChoice,
  ) {
    const all = analysis.resultOf(samples)?.weighings ?? [];
    const weighing = all.find(({ id }) => id === settings.weight) ?? all.at(0);
    if (!weighing) throw new InputError('This recording has no stacks.');
    const { hidesKernel, foldsRecursion, mergesThreads, showsWakers, showsIdle } = settings;
    const cause = settings.cause && causeOfKey(settings.cause);
    const options = { hidesKernel, foldsRecursion, mergesThreads, showsWakers, showsIdle, cause };
    const profile = profiles(
      analysis,
      [weighing.id, options],
      () => new Profile(analysis, weighing, options),
    );
    this.profile = profile;
    this.weights = weights(profile, scope, () => profile.weightsIn(analysis.scopeOf(scope)));
    this.functions = analysis.names.functions.all;
  }

  get idleSamples(): number {
    return this.profile.idleSamplesIn(this.analysis.scopeOf(this.scope));
  }

  /** The weight of all stacks in scope. */
  get whole(): number {
    return this.weights.reduce((sum, weight) => sum + weight, 0);
  }

  /** The weight of the stacks in scope whose innermost frame lies in a file, but has no name. */
  get unnamedWeight(): number {
    const { start, items } = this.profile.paths;
    const isUnnamed = Uint8Array.from(this.functions, (each) =>
      Number(each.isUnnamed && each.module !== ''),
    );
    return this.weights.reduce(
      (sum, weight, path) => (weight > 0 ? sum + weight * isUnnamed[items[start[path]]] : sum),
      0,
    );
  }

  get tree(): CallTree {
    const { isInverted, focus: key } = this.settings;
    const tree = trees(this.profile, [isInverted, key], () => {
      const focus =
        key === undefined ? undefined : this.functions.findIndex((each) => frameKey(each) === key);
      return new CallTree(this.profile.paths, { isInverted, focus });
    });
    tree.weigh(this.weights);
    return tree;
  }

  nameOf({ id }: CallNode): FrameName {
    return id === ROOT ? ALL : this.functions[id];
  }

  /** The root, and the nodes along a path for as far as the scope has them. */
  nodesOn(path: readonly string[] = []): CallNode[] {
    const { tree } = this;
    const nodes = [tree.root];
    for (const key of path) {
      const child = tree
        .childrenOf(nodes.at(-1)!)
        .find((each) => frameKey(this.nameOf(each)) === key);
      if (!child) break;
      nodes.push(child);
    }
    return nodes;
  }

  /** A search is parts of names, with `|` between alternatives. */
  get isFound(): (name: FrameName) => boolean {
    const terms = (this.settings.search ?? '')
      .toLowerCase()
      .split('|')
      .map((term) => term.trim())
      .filter(Boolean);
    return ({ name }) => terms.some((term) => name.toLowerCase().includes(term));
  }

  /** The weight of the node's stacks in which the search finds any frame. */
  foundWeight({ first, end }: CallNode): number {
    const { count, start, items } = this.profile.paths;
    const isPathFound = matches(this.profile, this.settings.search, () => {
      const { isFound } = this;
      const found = Uint8Array.from(this.functions, (each) => Number(isFound(each)));
      const byPath = new Uint8Array(count);
      for (let path = 1; path < count; path++)
        for (let at = start[path]; at < start[path + 1] && byPath[path] === 0; at++)
          byPath[path] = found[items[at]];
      return byPath;
    });
    return this.tree.order
      .subarray(first, end)
      .reduce((total, path) => total + isPathFound[path] * this.weights[path], 0);
  }
}
