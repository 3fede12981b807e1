import fs from 'node:fs';
import { expect, test } from 'vitest';
import { nodeHost } from '../../../src/cli/node-host';
import { readTrace } from '../../../src/formats/read-trace';
import { scanningThread } from '../../../src/formats/text/line-scanner';
import { fixturePath, memoryFile, stackOf } from '../../support/read';
import { eventsOf, ftraceLine, recordedText, SWITCH, summaryOf } from './support';

const TEXTS = fs
  .readdirSync(fixturePath('recorded'), { recursive: true })
  .map(String)
  .filter((name) => name.endsWith('.txt.xz') && !/(bpftrace|timehist).txt/.test(name))
  .map((name) => name.replace('.txt.xz', ''));
const MOST_CHARACTERS = 200_000;

/** Scanners on this thread. `failsAt` is the part, counted over all of them, that is lost. */
function scanners(count, failsAt = Infinity) {
  const seen = { parts: 0, entries: 0 };
  const startScanners = (source) =>
    Array.from({ length: count }, () => {
      const thread = scanningThread(() => source);
      const scan = async (layout, part) => {
        const scanned = await thread(undefined, layout, part);
        if (seen.parts++ === failsAt) throw new Error('lost');
        seen.entries += scanned.entries.length;
        return scanned;
      };
      return { scan, end: () => {} };
    });
  return { startScanners, seen };
}

/** As a browser's stream does, it takes the spare buffer away from whoever still holds it. */
function streamed({ name, source }) {
  const fetch = (offset, length, spare) => {
    if (spare) structuredClone(spare, { transfer: [spare.buffer] });
    const filled = new Uint8Array(length);
    filled.set(source.read(offset, length));
    return Promise.resolve(filled);
  };
  return { name, source: { ...source, fetch } };
}

async function outcome(text, options = {}) {
  const file = options.startScanners ? streamed(memoryFile(text)) : memoryFile(text);
  const trace = await readTrace([file], { host: nodeHost, chunkBytes: 256, ...options });
  const events = eventsOf(trace).map((event, index) => {
    const row = trace.order[index];
    return [event, trace.events.offsets.of(row), stackOf(trace, row)];
  });
  const hints = trace.taskHints.map((hint) => ({ ...hint, name: trace.strings.get(hint.name) }));
  const all = { events, hints, gaps: trace.coverage.gaps, summary: summaryOf(trace) };
  return JSON.stringify(all, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
}

test.each(TEXTS)('%s reads the same on one thread, and streamed on three', async (name) => {
  const text = (await recordedText(name)).slice(0, MOST_CHARACTERS);
  expect(await outcome(text, scanners(2))).toBe(await outcome(text));
});

test('scanners do the work, and one that fails loses nothing', async () => {
  const text = (await recordedText('ftrace-6.12/trace')).slice(0, MOST_CHARACTERS);
  const alone = await outcome(text);
  const sound = scanners(1);
  expect(await outcome(text, sound)).toBe(alone);
  expect(sound.seen.entries).toBeGreaterThan(text.split('\n').length * 2);
  expect(await outcome(text, scanners(2, 1))).toBe(alone);
});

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
