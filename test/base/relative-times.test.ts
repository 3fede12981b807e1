import { expect, test } from 'vitest';
import { withRelativeTimes } from '../../src/base/relative-times';

const BASE_NS = 1798219201_000_600_000n;

test.each([
  ['waited 1.08 s at 1798219201.431 s.', [431_200_000], 'waited 1.08 s at 0.431 s.'],
  ['from 1798219201.000 s to 1798219202.500600 s', [], 'from 0.000 s to 1.500000 s'],
  ['a thread named 12.345 s', [], 'a thread named 12.345 s'],
])('%s', (sentence, knownNs, relative) => {
  expect(withRelativeTimes(sentence, BASE_NS, knownNs)).toBe(relative);
});
