import { expect, test } from 'vitest';
import { layOut } from '../../../src/engine/lock-queries/layout';
import { scaleFor } from '../../../src/ui/trace/locks/graph-scale';

const BESIDE_A_TABLE = { width: 705, height: 280 };

/** Threads with the longest comm and tid, and between them locks with whole addresses. */
function chainOf(layers) {
  const nodes = Array.from({ length: layers }, (_, at) =>
    at % 2 === 0
      ? { id: `${at}`, kind: 'thread', label: 'fifteen-letters', detail: '4194303' }
      : { id: `${at}`, kind: 'lock', label: '0xffff8df205b55100', detail: 'mutex, 414 waits' },
  );
  return layOut(
    nodes,
    nodes.slice(1).map(({ id }, at) => ({ from: `${at}`, to: id })),
  );
}

test('three layers fit beside a table, and a longer chain scrolls with legible names', () => {
  const scaleOf = (layers) => scaleFor(chainOf(layers), BESIDE_A_TABLE, 1);
  expect(chainOf(3).width * scaleOf(3)).toBeCloseTo(BESIDE_A_TABLE.width);
  expect(11.5 * scaleOf(9)).toBeGreaterThanOrEqual(10);
});
