import { expect, test } from 'vitest';
import { clipped } from '../../src/base/clipped';

test.each([
  ['abcd', 'abcd'],
  ['abcde', 'abc…'],
  ['🔥🔥🔥🔥', '🔥🔥🔥🔥'],
  ['🔥🔥🔥🔥🔥', '🔥🔥🔥…'],
  ['ab🔥de', 'ab🔥…'],
])('%s in four letters is %s', (text, expected) => {
  expect(clipped(text, 4)).toBe(expected);
});
