import fc from 'fast-check';
import { expect, it } from 'vitest';
import { TraceSink } from '../../src/trace/sink';

it('orders rows as a stable sort does', () => {
  // Long enough for runs to cross the sink's batches and the merge's blocks.
  const shuffled = fc.array(fc.nat(300), { maxLength: 700, size: 'max' });
  const runs = fc.array(shuffled.map((run) => run.sort((a, b) => a - b)));
  const property = fc.property(runs, (list) => {
    const times = list.flat();
    const expected = [...times.keys()].sort((a, b) => times[a] - times[b]);
    const sink = new TraceSink();
    const type = sink.declareType({ name: 'tick', fields: () => [] });
    for (const time of times) sink.event(type, time, 0, 1, 0, 0);
    expect([...sink.finish('test').order]).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});
