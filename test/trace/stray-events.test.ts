import { expect, test } from 'vitest';
import { readContent } from '../support/read';
import { sketch } from '../support/schedule';

/** A hundred events, 100 ms in all, some of whose times are moved by `seconds`. */
function read(moved, seconds) {
  const lines = Array.from({ length: 100 }, (_, index) => {
    const micros = 1000 * index + (moved.includes(index) ? 1e6 * seconds : 0);
    return `${micros} ${index % 2} 8 waking ${index + 10}`;
  });
  return readContent(sketch(lines.join('\n')));
}

test.each([
  ['far ahead', [50], 4398],
  ['behind', [50], -17],
  ['a little ahead', [20], 0.034],
  ['of a whole page', [50, 52, 54], 68],
  ['at the very end, by days', [99], 1e6],
])('a damaged time %s costs only its events', async (_, moved, seconds) => {
  const trace = await read(moved, seconds);
  expect(trace.events.count).toBe(100 - moved.length);
  expect(trace.durationNs).toBeLessThan(100e6);
  expect(trace.notices).toMatchObject([
    { kind: 'skipped-records', message: expect.stringContaining('damaged time') },
  ]);
  expect(trace.coverage.gaps).toMatchObject([{ cpu: moved[0] % 2, cause: 'unread' }]);
});

test('a last event after a long silence is kept', async () => {
  expect(await read([99], 60)).toMatchObject({ events: { count: 100 }, notices: [] });
});
