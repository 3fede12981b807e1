import { expect, test } from 'vitest';
import { decodeState } from '../../../src/models/races/state-decoder';

const decode = (value, kernel, tracer = 'ftrace') =>
  decodeState({ value: `${value}`, kernel, tracer });

// What each tool printed for these values in recordings of Linux 6.1 and 6.12.
const VALUES = [0, 1, 2, 4, 16, 32, 128, 256];
test.each([
  ['ftrace', 'as do tools with no plugin', 'R S D T X Z I R+'],
  ['trace-cmd 3.1.6', 'plugin until Aug 2023', 'R S D T Z X W R'],
  ['trace-cmd 3.3.1', 'later plugin', 'R S D T X Z I R'],
  ['timehist 6.1', 'perf 6.1', 'R S D T Z X K W'],
  ['timehist 6.12', 'perf 6.12', 'R S D T X Z I R'],
])('prints what %s printed', (_tool, version, letters) => {
  const texts = VALUES.map(
    (value) => decode(value, '6.1').prints.find((print) => print.version === version).text,
  );
  expect(texts.join(' ')).toBe(letters);
});

test.each([
  [130, '4.4', 'ftrace', 'D|K', 'D|K'],
  [1024, '3.10.0-1160.el7', 'ftrace', 'R+', 'R+'],
  [8, '4.14.20', 'ftrace', 'I', 't'],
  [1, '4.18', 'ftrace', 'R', 'S'],
  [256, '4.18', 'ftrace', 'I or R+', 'R+'],
  [1, '4.18', 'lttng', 'S', '1'],
  [258, '5.4', 'lttng-old', 'D|K', '258'],
  [' prev_state=0X80 ', '6.12', 'ftrace', 'I', 'I'],
])('%s on %s with %s is %s, and is shown as %s', (value, kernel, tracer, letters, shown) => {
  const decoded = decode(value, kernel, tracer);
  expect([decoded.letters, decoded.prints[0].text]).toEqual([letters, shown]);
});

test.each([
  [3, '6.12'],
  [0, '4.18'],
  [16, '4.4'],
  [2 ** 32 + 1, '4.4'],
  ['S', '6.12'],
  [1, 'new'],
])('%s on %s gets no meaning', (value, kernel) => {
  expect(decode(value, kernel)).toMatchObject({ letters: null, prints: [] });
});

test('R is doubted on the kernels with the wakeup race alone', () => {
  const doubted = ['5.7', '5.8', '5.17.15', '5.18'].filter((k) =>
    decode(0, k).meaning.includes('wakeup race'),
  );
  expect(doubted).toEqual(['5.8', '5.17.15']);
});
