import fc from 'fast-check';
import { expect, it } from 'vitest';
import { LaneWriter } from '../../src/analysis/lane-writer';

const ROWS = 6000;
const trace = {
  durationNs: 10 * ROWS,
  events: { time: Float64Array.from({ length: ROWS }, (_, row) => 10 * row) },
};

it('keeps every lane whole, whatever capacity was foreseen for it', () => {
  const action = fc.record({
    kind: fc.constantFrom('reserve', 'pass', ...Array(2).fill('append')),
    lane: fc.nat(),
    amount: fc.nat(60),
  });
  const property = fc.property(fc.array(action, { maxLength: 100, size: 'max' }), (actions) => {
    const writer = new LaneWriter(trace, 0, 0);
    const expected = [[]];
    writer.reserve(0, 0);
    let row = 0;
    for (const { kind, lane: anyLane, amount } of actions) {
      const lane = anyLane % expected.length;
      if (kind === 'reserve') writer.reserve(expected.push([]) - 1, amount);
      if (kind === 'pass') writer.passCapacity(lane, expected.push([]) - 1);
      for (let count = 0; kind === 'append' && count < amount; count++, row++) {
        writer.append(lane, row, -row - 1);
        expected[lane].push([row, -row - 1, 10 * row]);
      }
    }
    const lanes = writer.finish(expected.length);
    const slicesOf = (lane) =>
      Array.from({ length: lanes.end[lane] - lanes.first[lane] }, (_, index) => {
        const slice = lanes.first[lane] + index;
        return [lanes.row[slice], lanes.value[slice], lanes.startNs(slice)];
      });
    expect([...expected.keys()].map(slicesOf)).toEqual(expected);
  });
  fc.assert(property, { seed: 1 });
});

it('takes more lanes than were foreseen', () => {
  const writer = new LaneWriter(trace, 0, 0);
  for (let lane = 0; lane < ROWS; lane++) {
    writer.reserve(lane, 1);
    writer.append(lane, lane, lane);
  }
  const lanes = writer.finish(ROWS);
  expect([...lanes.first].map((slice) => lanes.value[slice])).toEqual([...Array(ROWS).keys()]);
});
