import { expect, test } from 'vitest';
import { graph, table } from '../../src/engine/areas/locks';
import { samplePath } from '../support/read';
import { openPaths } from '../support/schedule';
import { recordsOf } from '../support/table';

test("the tables rank by a figure that they show, and have the graph's", async () => {
  await openPaths(samplePath('owner-eprobe-6.12.trace.dat.xz'));
  const { nodes, edges } = graph({}, 8, [], undefined, undefined);
  const heldNs = (name) =>
    edges.find(
      ({ role, to }) => role === 'holds' && nodes.find(({ id }) => id === to).label === name,
    ).ns;
  const locks = recordsOf(table('locks', 100, {}));
  const totals = locks.map((row) => row.all_wait_ns);
  expect(totals).toEqual(totals.toSorted((a, b) => b - a));
  expect(locks[1]).toMatchObject({
    waits: 2,
    contended: 0,
    all_wait_ns: locks[1].unfinished_wait_ns,
  });
  const [reload, xfer] = recordsOf(table('owners', 100, {}));
  expect(reload.while_held_ns).toBe(heldNs('config reload'));
  expect(xfer.all_wait_ns / heldNs('xfer a==>b')).toBeCloseTo(1, 3);
});
