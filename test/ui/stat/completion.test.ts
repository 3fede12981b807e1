import { expect, test } from 'vitest';
import { completionAt, search } from '../../../src/ui/stat/completion';

const GLOSSARY = [
  ...['ref-cycles', 'cycles', 'L1-dcache-loads'].map((name) => ({ name, option: '-e' })),
  { name: 'tma_info_thread_cpi', option: '-M', meaning: 'Cycles per instruction' },
];
const namesOf = (entries) => entries.map(({ name }) => name);

function complete(marked) {
  const found = completionAt(marked.replace('|', ''), marked.indexOf('|'), GLOSSARY);
  return found && { start: found.start, end: found.end, names: namesOf(found.entries) };
}

test('names that start with the word come first, and replace all of it', () => {
  expect(complete("perf stat -e '{cs,cy|clez}'")).toEqual({
    start: 18,
    end: 24,
    names: ['cycles', 'ref-cycles'],
  });
  expect(complete('l1-d|').names).toEqual(['L1-dcache-loads']);
});

test.each(['perf stat -M cy|', 'perf stat -e cs --metrics=TopdownL1,cy|'])(
  '%s gets metrics, by their meaning too',
  (marked) => {
    expect(complete(marked).names).toEqual(['tma_info_thread_cpi']);
  },
);

test('a search needs every word, in any order', () => {
  expect(namesOf(search(GLOSSARY, 'Instruction cycles'))).toEqual(['tma_info_thread_cpi']);
});

test.each(['perf stat -e cs ./cy|', 'perf stat -o cy|', 'cycles|', 'c|'])(
  '%s gets none',
  (marked) => {
    expect(complete(marked)).toBeUndefined();
  },
);
