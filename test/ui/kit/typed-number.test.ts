import { expect, test } from 'vitest';
import { typedNumber } from '../../../src/ui/kit/typed-number';

test.each([
  ['250,5', 250.5],
  [' 0,100 ', 0.1],
  ['.5', 0.5],
  ['1.500', 1.5],
  ['1 500', 1500],
  ['1,000,000', 1e6],
  ['1e3', 1000],
  ['1,500', NaN],
  ['0x10', NaN],
  ['', NaN],
])('%j is %d where fractions are allowed', (text, number) => {
  expect(typedNumber(text, true)).toBe(number);
});

test.each(['8000', '8.000', '8,000', '8\u202f000', "8'000"])('%j is 8000 as a count', (text) => {
  expect(typedNumber(text, false)).toBe(8000);
});
