import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { run } from '../../../src/engine/areas/threads';
import { preorder } from '../../../src/models/threads/rb-tree';
import { ThreadTable } from '../../../src/models/threads/table';
import { anyDesign, anyOps, readVectors, scenario } from './support';

describe("against Linux 6.1's compiled table code", () => {
  it.each(readVectors('threads'))('$name', (vector) => {
    expect(run(scenario(vector.scenario))).toEqual(vector.expect);
  });
});

/** The black height of a valid subtree. Throws where a rule is broken. */
function blackHeight(node, parent = null, low = -Infinity, high = Infinity) {
  if (!node) return 0;
  if (node.parent !== parent) throw new Error(`${node.tid} has the wrong parent`);
  if (node.tid <= low || node.tid >= high) throw new Error(`${node.tid} is out of order`);
  if (node.red && (parent?.red ?? true)) throw new Error(`${node.tid} may not be red`);
  const left = blackHeight(node.children[0], node, low, node.tid);
  const right = blackHeight(node.children[1], node, node.tid, high);
  if (left !== right) throw new Error(`${node.tid} is unbalanced`);
  return left + (node.red ? 0 : 1);
}

describe('any script', () => {
  const holds = (check) => fc.assert(fc.property(anyDesign, anyOps, check), { seed: 1 });

  it('leaves a valid red-black tree after each op', () => {
    holds((design, ops) => {
      const table = new ThreadTable(design);
      for (const op of ops) {
        table.apply(op);
        const { root, size } = table.shardOf(op.tid).tree;
        expect(2 ** blackHeight(root) - 1).toBeLessThanOrEqual(size);
      }
    });
  });

  it('accounts for every thread and reference, and caches only live threads', () => {
    holds((design, ops) => {
      const table = new ThreadTable(design);
      let held = 0;
      for (const op of ops) {
        const { result } = table.apply(op);
        if (['cached', 'found', 'created'].includes(result)) held++;
        if (op.op === 'put' && result !== 'ignored') held--;
      }
      const live = table.shards.flatMap((shard) => preorder(shard.tree.root));
      const dead = table.shards.flatMap((shard) => [...shard.dead]);
      const { created, freed } = table.totals();
      expect(created).toBe(live.length + dead.length + freed);
      expect([...live, ...dead].reduce((sum, { refs }) => sum + refs, 0)).toBe(held + live.length);
      const cached = table.shards.flatMap((shard) => shard.lastMatch ?? []);
      expect(cached.every((thread) => design.lastMatch && live.includes(thread))).toBe(true);
    });
  });
});
