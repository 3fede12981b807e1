import { expect, test } from 'vitest';
import { completionAt } from '../../../src/ui/stat/completion';

const NAMES = ['ref-cycles', 'cycles', 'L1-dcache-loads'];
const complete = (marked) => completionAt(marked.replace('|', ''), marked.indexOf('|'), NAMES);

test('names that start with the word come first, and replace all of it', () => {
  expect(complete("perf stat -e '{cs,cy|clez}'")).toEqual({
    start: 18,
    end: 24,
    names: ['cycles', 'ref-cycles'],
  });
  expect(complete('l1-d|').names).toEqual(['L1-dcache-loads']);
});

test.each(['perf stat -e cs ./cy|', 'perf stat -o cy|', 'cycles|', 'c|'])(
  '%s gets none',
  (marked) => {
    expect(complete(marked)).toBeUndefined();
  },
);
