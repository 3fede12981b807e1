import fc from 'fast-check';
import { expect, it } from 'vitest';
import { latencyStats } from '../../src/analysis/percentiles';

it('picks the waits that sorting would, however many are equal', () => {
  const lists = fc
    .constantFrom(1, 5, 1e9)
    .chain((most) => fc.array(fc.nat(most), { minLength: 1, maxLength: 400, size: 'max' }));
  const property = fc.property(lists, (waits) => {
    const sorted = waits.toSorted((a, b) => a - b);
    const atPercent = (percent) => sorted[Math.ceil((percent * waits.length) / 100) - 1];
    expect(latencyStats(Float64Array.from([...waits, -1]), waits.length)).toEqual({
      count: waits.length,
      p50Ns: atPercent(50),
      p99Ns: atPercent(99),
      maxNs: atPercent(100),
    });
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
