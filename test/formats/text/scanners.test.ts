import fs from 'node:fs';
import { expect, test } from 'vitest';
import { nodeHost } from '../../../src/cli/node-host';
import { readTrace } from '../../../src/formats/read-trace';
import { helpersHere, outcomeOf } from '../../support/outcome';
import { fixturePath, memoryFile } from '../../support/read';
import { ftraceLine, recordedText, SWITCH } from './support';

const TEXTS = fs
  .readdirSync(fixturePath('recorded'), { recursive: true })
  .map(String)
  .filter((name) => name.endsWith('.txt.xz') && !/(bpftrace|timehist).txt/.test(name))
  .map((name) => name.replace('.txt.xz', ''));
const MOST_CHARACTERS = 200_000;

/** As a browser's stream does, it takes the spare buffer away from whoever still holds it. */
function streamed({ name, source }) {
  const fetch = (offset, length, spare) => {
    if (spare) structuredClone(spare, { transfer: [spare.buffer] });
    return Promise.resolve(source.read(offset, length).slice());
  };
  return { name, source: { ...source, fetch, handle: { ...source, fetch } } };
}

async function outcome(text, options = {}) {
  const file = options.helpers ? streamed(memoryFile(text)) : memoryFile(text);
  return outcomeOf(await readTrace([file], { host: nodeHost, chunkBytes: 64, ...options }));
}

/** One core goes to the stream. */
const scanners = (count, failsAt?) => ({ helpers: helpersHere(count + 1, failsAt) });

test.each(TEXTS)('%s reads the same on one thread, and streamed on four', async (name) => {
  const text = (await recordedText(name)).slice(0, MOST_CHARACTERS);
  expect(await outcome(text, scanners(3))).toBe(await outcome(text));
});

test('scanners do the work, and one that fails loses nothing', async () => {
  const text = (await recordedText('ftrace-6.12/trace')).slice(0, MOST_CHARACTERS);
  const alone = await outcome(text);
  const sound = scanners(2);
  expect(await outcome(text, sound)).toBe(alone);
  const scanned = sound.helpers.answers.reduce((sum, { entries }) => sum + entries.length, 0);
  expect(scanned).toBeGreaterThan(text.split('\n').length * 3);
  expect(await outcome(text, scanners(2, 1))).toBe(alone);
});

test.each(['\n', '\r\n', '\r'])(
  'a stream of several blocks loses no line that ends in %j',
  async (lineEnd) => {
    const lines = Array.from({ length: 25_000 }, (_, index) =>
      ftraceLine(`sched_switch: ${SWITCH}`, (81 + index / 1e6).toFixed(6)),
    );
    // It lies across the second block's end.
    lines[13_300] = ftraceLine(`print: ${'x'.repeat(100_000)}`, '81.013300');
    lines[24_000] = 'noise\n';
    const text = lines.join('').replaceAll('\n', lineEnd);
    const trace = await readTrace([streamed(memoryFile(text))], { host: nodeHost });
    expect(trace.events.count).toBe(24_999);
    expect(trace.durationNs).toBe(24_999_000);
    expect(trace.notices.map(({ message }) => message).join()).toMatch(/line 24,?001/);
  },
);

test('a range, a lost event and a bad line are placed alike', async () => {
  const lines = (await recordedText('ftrace-6.12/trace')).slice(0, MOST_CHARACTERS).split('\n');
  for (let at = 1200; at > 100; at -= 97)
    lines.splice(
      at,
      0,
      'CPU:1 [LOST 7 EVENTS]',
      `noise ${at}`,
      ftraceLine(`sched_switch: ${SWITCH.slice(0, 30)}`),
    );
  const text = lines.join('\r\n');
  for (const filter of [{}, { fromSeconds: 0.01, schedulerOnly: true }])
    expect(await outcome(text, { ...scanners(3), filter })).toBe(await outcome(text, { filter }));
});
