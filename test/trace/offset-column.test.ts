import { expect, test } from 'vitest';
import { OffsetColumn } from '../../src/trace/offset-column';

test.each([
  ['close together', (row) => 2 ** 40 + 100 * row],
  ['at the limit of two bytes', (row) => 5 + (row % 2) * (0xffff + (row >> 7))],
  ['far apart and out of order', (row) => ((row * 7919) % 1000) * 2 ** 28],
  ['negative', (row) => 100 - row],
])('offsets that are %s come back exactly', (_, offsetOf) => {
  const offsets = Float64Array.from({ length: 1000 }, (_value, row) => offsetOf(row));
  const column = new OffsetColumn();
  for (let row = 0; row < offsets.length; row += 100) {
    column.reserve(row + 100);
    column.append(offsets.subarray(row), 100);
  }
  expect(offsets.map((_value, row) => column.of(row))).toEqual(offsets);
});
