import fc from 'fast-check';
import { expect, it } from 'vitest';
import { orderByTime } from '../../src/trace/time-order';

it('orders rows as a stable sort does', () => {
  const runs = fc.array(fc.array(fc.nat(30)).map((run) => run.sort((a, b) => a - b)));
  const property = fc.property(runs, (list) => {
    const times = list.flat();
    const expected = [...times.keys()].sort((a, b) => times[a] - times[b]);
    expect([...orderByTime(Float64Array.from(times), times.length)]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
