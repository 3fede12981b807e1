import { describe, expect, it } from 'vitest';
import { run } from '../../../src/engine/areas/threads';
import { HashmapTable } from '../../../src/models/threads/hashmap-table';
import { simulateLocks } from '../../../src/models/threads/lock-simulation';
import { readVectors, scenario } from './support';

const designsOf = (fields) => run(scenario({ compare: {}, ...fields })).comparison.designs;

describe("against Linux 6.12's compiled threads.c and hashmap.c", () => {
  const scripts = new Map(readVectors('threads').map((v) => [v.name, v.scenario.script]));
  const vectors = readVectors('threads-hashmap');

  it.each(vectors)('$name', ({ name, expect: real }) => {
    const table = new HashmapTable();
    const sections = scenario({ script: scripts.get(name) }).script.flatMap((op) =>
      table.apply(op),
    );
    const writeLocks = sections.filter(({ write }) => write).length;
    const readLocks = sections.length - writeLocks;
    expect(real).toMatchObject({ ...table.counts, readLocks, writeLocks });
  });

  it.each(vectors.slice(-10))('memory of $name', ({ name, expect: { tableBytes, indexBytes } }) => {
    const hashmaps = designsOf({ script: scripts.get(name) }).at(-1);
    expect(hashmaps).toMatchObject({ design: 'hashmap', tableBytes, indexBytes });
  });
});

describe('the lock simulation', () => {
  const job = (shard, write, workNs = 0) => ({ holds: [{ shard, write, ns: 100 }], workNs });

  it('queues writers of one shard', () => {
    const jobs = [job(0, true), job(0, true), job(0, true)];
    expect(simulateLocks(jobs, 1, 3)).toEqual({
      workers: 3,
      elapsedNs: 300,
      waitNs: 100 + 200,
      waitShare: 0.5,
    });
  });

  it('lets readers, and writers of different shards, run side by side', () => {
    const jobs = [job(0, false), job(0, false), job(1, true), job(2, true)];
    expect(simulateLocks(jobs, 3, 4)).toMatchObject({ elapsedNs: 100, waitNs: 0 });
  });

  it('keeps a reader behind a writer that came first', () => {
    const jobs = [job(0, false), job(0, true), job(0, false)];
    expect(simulateLocks(jobs, 1, 3)).toMatchObject({ elapsedNs: 300, waitNs: 300 });
  });

  it('meets the bound of a saturated lock: one job for each hold', () => {
    const jobs = Array.from({ length: 1000 }, () => job(0, true, 900));
    expect(simulateLocks(jobs, 1, 1).elapsedNs).toBe(1000 * 1000);
    expect(simulateLocks(jobs, 1, 10).waitNs).toBe(10 * (1 + 2 + 3 + 4 + 5 + 6 + 7 + 8 + 9));
    expect(simulateLocks(jobs, 1, 64).elapsedNs).toBe(1000 * 100 + 900);
  });
});

describe('the comparison', () => {
  it('prices one worker by the stated costs', () => {
    const script = [
      { op: 'findnew', pid: 1, tid: 5 },
      { op: 'remove', tid: 5 },
    ];
    const [{ simulated }] = designsOf({ script });
    const [work, lock, node, create, remove] = [2000, 20, 10, 300, 100];
    expect(simulated[0].elapsedNs).toBe(work + 2 * lock + node + 2 * create + remove);
  });

  it("includes the scenario's own number of shards, with the totals of its run", () => {
    const { totals, comparison } = run(scenario({ shards: 7, load: { events: 500 }, compare: {} }));
    const { lookups, cacheHits, nodesVisited } = totals;
    expect(comparison.designs[3]).toMatchObject({ shards: 7, lookups, cacheHits, nodesVisited });
  });

  it('finds that shards buy nothing when tids are 256 apart', () => {
    const designs = designsOf({ load: { events: 500, tidStride: 256 } });
    expect(designs[8]).toEqual({ ...designs[0], shards: 256, tableBytes: 256 * 104 });
  });

  it('gives numbers for an empty script', () => {
    expect(designsOf({ script: [] })[0].simulated[8]).toEqual({
      workers: 256,
      elapsedNs: 0,
      waitNs: 0,
      waitShare: 0,
    });
  });
});
