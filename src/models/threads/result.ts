import type { Op } from '../../scenario/threads';
import { preorder } from './rb-tree';
import type { Shard } from './shard';
import { type TableDesign, ThreadTable } from './table';

/** A state holds whole trees, so a state for each op of a long script would be quadratic. */
const MAX_OPS_WITH_STATES = 120;

function describe(shard: Shard) {
  return {
    shard: shard.index,
    tree: preorder(shard.tree.root).map(({ tid, red }) => [tid, red ? 'R' : 'B'] as const),
    lastMatch: shard.lastMatch?.tid ?? null,
    dead: [...shard.dead].map(({ tid, refs }) => ({ tid, refs })),
  };
}

function liveThreads(shard: Shard) {
  return preorder(shard.tree.root)
    .map(({ tid, pid, refs }) => ({ tid, pid, refs }))
    .sort((a, b) => a.tid - b.tid);
}

function applyAndDescribe(table: ThreadTable, op: Op) {
  const result = table.apply(op);
  const touched = new Set([op, ...result.lookups].map(({ tid }) => table.shardOf(tid)));
  return { ...result, shards: [...touched].sort((a, b) => a.index - b.index).map(describe) };
}

export function runOps(design: TableDesign, ops: Op[]) {
  const table = new ThreadTable(design);
  let states;
  if (ops.length <= MAX_OPS_WITH_STATES) states = ops.map((op) => applyAndDescribe(table, op));
  else for (const op of ops) table.apply(op);
  const shards = table.shards
    .filter(({ tree, dead }) => tree.size + dead.size > 0)
    .map((shard) => ({ ...describe(shard), threads: liveThreads(shard) }));
  return { ...(states && { states }), shards, totals: table.totals() };
}
