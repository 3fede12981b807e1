import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { perfloupe, scratchFolder } from '../support/command';
import { SCENARIOS } from '../support/scenarios';

const folder = scratchFolder(afterAll);
const CAPPED = { env: { ...process.env, NODE_OPTIONS: '--max-old-space-size=128' } };

const { assign, stat, ring, threads, race } = SCENARIOS;
const many = (count, item) => Array.from({ length: count }, () => item);
const json = (value) => JSON.stringify(value);

test.each([
  ['bytes in a scenario', () => json({ ...stat, events: 'x'.repeat(9 << 20) }), /at most 8/],
  [
    'values in a scenario',
    () => `[${'{},'.repeat(2_700_000)}{}]`,
    /more than .* lists and objects/,
  ],
  ['nesting', () => '['.repeat(4e6) + ']'.repeat(4e6), /more than .* lists and objects/],
  ['events to assign', () => json({ ...assign, events: many(1e4, assign.events[1]) }), /at most/],
  ['a command', () => json({ ...stat, events: 'cycles,'.repeat(1e6) }), /at most/],
  ['blocks', () => json({ ...ring, blocks: 2 ** 40 }), /blocks: must be/],
  ['ring steps', () => json({ ...ring, script: many(1e5, { op: 'tick' }) }), /at most 20000/],
  ['lookups', () => json({ ...threads, script: many(15e4, threads.script[0]) }), /at most 100000/],
  ['moves', () => json({ ...race, moves: 'AB'.repeat(3e6) }), /at most 200/],
])('refuses too many or too much of: %s, in a small heap', (_, input, cause) => {
  const { status, stderr } = perfloupe(['run', '-'], { input: input(), ...CAPPED });
  expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(cause) });
});

test('refuses a huge file unread, and a pipe as soon as it passes the limit', () => {
  const huge = path.join(folder, 'huge.json');
  fs.writeFileSync(huge, '');
  fs.truncateSync(huge, 2 ** 36);
  const refused = { status: 2, stderr: expect.stringMatching(/larger than the limit of 64/) };
  expect(perfloupe(['run', huge], CAPPED)).toMatchObject(refused);
  expect(perfloupe(['link', '-'], { input: Buffer.alloc(65 << 20), ...CAPPED })).toMatchObject(
    refused,
  );
});
