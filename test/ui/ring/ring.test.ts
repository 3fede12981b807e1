import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../../src/engine/areas/ring';
import { parseScenario } from '../../../src/scenario/scenario';
import { HALF_HEIGHT, placeLabels, RADIUS } from '../../../src/ui/ring/dial-geometry';
import { EXAMPLES } from '../../../src/ui/ring/examples';

test('each example shows what its lesson says', () => {
  expect(EXAMPLES.map(({ scenario }) => run(parseScenario(scenario)))).toMatchObject([
    { totals: { lost: 0, interrupts: 3 } },
    { totals: { retries: 1, alreadyFull: 1 } },
    { totals: { overflowMessages: 1, stale: 32 } },
    { totals: { lost: 40, blocks: 5 } },
    { totals: { produced: 0 } },
    { totals: { fullMessages: 1 } },
    { setup: { tables: 96 } },
    { sizing: { blocks: 1024 } },
  ]);
});

test('the marks’ labels stay in view, off the ring and off each other', () => {
  const turns = fc.nat(63).map((block) => block / 64);
  fc.assert(
    fc.property(fc.array(turns, { minLength: 4, maxLength: 4 }), (marks) => {
      const places = placeLabels(marks);
      const faults = places.filter(
        (place, index) =>
          Math.abs(place.y) > HALF_HEIGHT - 7 ||
          Math.hypot(place.x, place.y) < RADIUS.label - 0.01 ||
          places
            .slice(0, index)
            .some(({ side, y }) => side === place.side && Math.abs(y - place.y) < 15),
      );
      expect(faults).toEqual([]);
    }),
    { seed: 390, numRuns: 1000 },
  );
});
