import fs from 'node:fs';
import { expect, test } from 'vitest';
import { summarize } from '../../../src/engine/summary';
import { timeBudget } from '../../../src/engine/time-budget';
import { packBody } from '../../../src/formats/excerpt/container';
import { openBytes } from '../../engine/excerpt/support';
import { fixturePath } from '../../support/read';

const released = (name) => fs.readFileSync(fixturePath(`released/v1/excerpt-${name}`));
const CAUSES = released('causes.perfloupe');

test.each(['causes', 'locks', 'spans'])('the released excerpt of %s opens whole', async (name) => {
  const analysis = await openBytes(released(`${name}.perfloupe`));
  const { startNs, durationNs, byName, locks } = summarize(analysis);
  const { note, view } = analysis.schedule.trace.excerpt;
  const budget = timeBudget(analysis, analysis.scopeOf({}));
  expect({ startNs, durationNs, byName, locks, note, view, ...budget }).toMatchObject(
    JSON.parse(String(released(`${name}.expected`))),
  );
});

function withWord(at, number) {
  const bytes = Buffer.from(CAUSES);
  bytes.writeUInt32LE(number, at);
  return bytes;
}

const deep = Buffer.from(`....${'['.repeat(100_000)}${']'.repeat(100_000)}`);
deep.writeUInt32LE(deep.length - 4);

test.each([
  ['a later version', withWord(16, 2), /version 2.*newer/],
  ['a size past the limit', withWord(20, 2 ** 30), /more than 128 MiB/],
  ['more than its size', withWord(20, 100), /more than it says/],
  ['a cut', CAUSES.subarray(0, 5000), /cut short/],
  ['a changed byte', withWord(CAUSES.length - 4, 0), /checksum/],
  ['changed line ends', Buffer.from(CAUSES.toString('latin1').replace('\r', ''), 'latin1'), /text/],
  ['deep nesting', packBody(deep), /damaged excerpt/],
])('%s is refused, by its cause', async (_, bytes, message) => {
  await expect(openBytes(bytes)).rejects.toThrow(message);
});

test('the released HTML form opens too', async () => {
  const tag = `<script type="text/plain" id="perfloupe-excerpt">${CAUSES.toString('base64')}</script>`;
  const page = await openBytes(`<!doctype html>\r\n<html><head>${tag}<title>perfloupe</title>`);
  expect(summarize(page)).toEqual(summarize(await openBytes(CAUSES)));
});
