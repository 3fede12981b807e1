import { expect, test } from 'vitest';
import { outline, parseScript } from '../../../src/engine/areas/threads';
import { verdictOf } from '../../../src/ui/threads/verdict';

test.each([
  ['put 4', 'Nothing is looked up: feed the table a findnew.'],
  ['findnew 4', 'The run makes 1 lookup in 1 shard, which finds its tree empty.'],
  [
    'findnew 4; find 4',
    'The run makes 2 lookups in 1 shard: last_match answers 50%, and the one walk of a tree visits 0 nodes.',
  ],
  [
    'findnew 4; findnew 5; findnew 8; find 4',
    'The run makes 4 lookups in 2 shards: last_match answers none, and a walk of a tree visits 0.5 nodes on average.',
  ],
])('%s', (text, sentence) => {
  const scenario = { version: 1, kind: 'threads', shards: 4, script: parseScript(text) };
  expect(verdictOf(outline(scenario))).toBe(sentence);
});
