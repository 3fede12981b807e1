import type { Costs, Op } from '../../scenario/threads';
import { HASHMAP_SHARDS, HashmapTable } from './hashmap-table';
import {
  type Contention,
  type Job,
  type LockSection,
  priced,
  simulateLocks,
} from './lock-simulation';
import { type TableDesign, ThreadTable } from './table';

const ONE_TO_256 = [1, 2, 4, 8, 16, 32, 64, 128, 256];

/** Sizes on x86-64 with glibc, whose pthread_rwlock_t takes 56 bytes. */
const BYTES = { treeShard: 104, rbNode: 24, hashmapShard: 120, hashmapEntry: 24, bucket: 8 };

export interface DesignResult {
  design: 'tree' | 'hashmap';
  shards: number;
  lookups: number;
  cacheHits: number;
  /** Tree nodes or chain entries compared. */
  nodesVisited: number;
  /** The array of shards. */
  tableBytes: number;
  /** What indexes the threads that are live at the end. */
  indexBytes: number;
  simulated: Contention[];
}

function simulate(ops: Op[], shards: number, costs: Costs, apply: (op: Op) => LockSection[]) {
  const jobs: Job[] = [];
  for (const op of ops) {
    const holds = apply(op).map((section) => priced(section, costs));
    if (holds.length > 0) jobs.push({ holds, workNs: op.op === 'remove' ? 0 : costs.workNs });
  }
  return ONE_TO_256.map((workers) => simulateLocks(jobs, shards, workers));
}

/** A leader's lookup runs inside the caller's hold, wherever the leader lives. */
function treeSections(table: ThreadTable, op: Op): LockSection[] {
  const { result, lookups } = table.apply(op);
  if (op.op === 'put' || result === 'ignored') return [];
  return [
    {
      shard: table.shardOf(op.tid).index,
      write: op.op !== 'find',
      nodes: lookups.reduce((sum, { path }) => sum + path.length, 0),
      created: lookups.filter(({ outcome }) => outcome === 'created').length,
      removed: op.op === 'remove' ? 1 : 0,
    },
  ];
}

function measureTrees(design: TableDesign, ops: Op[], costs: Costs): DesignResult {
  const table = new ThreadTable(design);
  const simulated = simulate(ops, design.shards, costs, (op) => treeSections(table, op));
  const { lookups, cacheHits, nodesVisited, live } = table.totals();
  return {
    design: 'tree',
    shards: design.shards,
    lookups,
    cacheHits,
    nodesVisited,
    tableBytes: design.shards * BYTES.treeShard,
    indexBytes: live * BYTES.rbNode,
    simulated,
  };
}

function measureHashmaps(ops: Op[], costs: Costs): DesignResult {
  const table = new HashmapTable();
  const simulated = simulate(ops, HASHMAP_SHARDS, costs, (op) => table.apply(op));
  return {
    design: 'hashmap',
    shards: HASHMAP_SHARDS,
    ...table.counts,
    tableBytes: HASHMAP_SHARDS * BYTES.hashmapShard,
    indexBytes: table.maps.reduce(
      (sum, { size, buckets }) => sum + size * BYTES.hashmapEntry + buckets * BYTES.bucket,
      0,
    ),
    simulated,
  };
}

/** Trees in 1, 2, 4 … 256 shards and in the scenario's own number, then today's hashmaps. */
export function compareDesigns(own: TableDesign, ops: Op[], costs: Costs): DesignResult[] {
  const shardCounts = [...new Set([...ONE_TO_256, own.shards])].sort((a, b) => a - b);
  return [
    ...shardCounts.map((shards) => measureTrees({ shards, lastMatch: own.lastMatch }, ops, costs)),
    measureHashmaps(ops, costs),
  ];
}
