import { randomInt, randomLcg } from 'd3';
import { expect, test } from 'vitest';
import { SlotSharer } from '../../src/trace/slot-sharer';

test('every event reads back its own slots, and those that repeat are stored once', () => {
  const below = (limit) => randomInt.source(randomLcg(limit / 100))(limit);
  const [width, value] = [below(5), below(3)];
  const sharer = new SlotSharer();
  const args = new Int32Array(10_000);
  let argCount = 0;
  const stored = Array.from({ length: 10 }, () => {
    const events = Array.from({ length: 200 }, () =>
      Array.from({ length: width() }, () => value() - 1),
    );
    let end = argCount;
    const argStart = Uint32Array.from(events, ({ length }) => (end += length) - length);
    const slots = Int32Array.from(events.flat());
    const counts = Uint32Array.of(events.length, slots.length, 0, argCount);
    argCount = sharer.store({ slots, argStart, counts }, args);
    return events.map((own, row) => ({ own, start: argStart[row] }));
  }).flat();
  expect(stored.map(({ own, start }) => [...args.subarray(start, start + own.length)])).toEqual(
    stored.map(({ own }) => own),
  );
  expect(argCount).toBeLessThan(stored.flatMap(({ own }) => own).length / 2);
});
