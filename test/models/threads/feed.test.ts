import { describe, expect, it } from 'vitest';
import { run } from '../../../src/engine/areas/threads';
import { opsOf } from '../../../src/models/threads/feed';
import { scenario } from './support';

describe('a generated load', () => {
  const ops = (load) => opsOf(scenario({ load }));

  it('keeps its ops from release to release, since links hold only the settings', () => {
    expect(run(scenario({ shards: 8, load: { findPercent: 30 } })).totals).toMatchInlineSnapshot(`
      {
        "cacheHits": 7403,
        "created": 978,
        "dead": 0,
        "freed": 43,
        "live": 935,
        "lookups": 10853,
        "nodesVisited": 20198,
      }
    `);
  });

  it('depends on the seed', () => {
    expect(ops({ seed: 2, events: 50 })).not.toEqual(ops({ seed: 3, events: 50 }));
  });

  it('has bursts of the given mean length', () => {
    const tids = ops({ burst: 5 }).flatMap(({ op, tid }) => (op === 'put' ? [tid] : []));
    const bursts = tids.filter((tid, at) => tid !== tids[at - 1]).length;
    expect(tids.length / bursts).toBeCloseTo(5, 0);
  });

  it('frees each thread that exits', () => {
    const load = { events: 300, burst: 1, threadsPerProcess: 1, exitPercent: 100 };
    expect(run(scenario({ load })).totals).toMatchObject({ created: 300, freed: 300, dead: 0 });
  });
});

it("looks up and releases the thread of each of a trace's events", () => {
  const { shards } = run(scenario({ trace: { pid: [-1, 7, 0], tid: [9, 9, 0] } }));
  expect(shards[0].threads).toEqual([
    { tid: 0, pid: 0, refs: 1 },
    { tid: 7, pid: 7, refs: 1 },
    { tid: 9, pid: 7, refs: 1 },
  ]);
});

it.each([
  [{}, /exactly one of "script", "load" and "trace"/],
  [{ script: [], load: {} }, /exactly one of/],
  [{ script: [], shards: 0 }, /shards: must be a whole number from 1 to 256/],
  [{ script: [{ op: 'get', tid: 1 }] }, /script\.0\.op: must be findnew, find, put or remove/],
  [{ script: [{ op: 'put', tid: 2 ** 31 }] }, /script\.0\.tid/],
  [{ load: { events: 50_001 } }, /load\.events/],
  [{ trace: { pid: [], tid: [1] } }, /one pid for each tid/],
])('refuses %j', (fields, message) => {
  expect(() => scenario(fields)).toThrow(message);
});
