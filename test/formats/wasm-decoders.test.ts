import fs from 'node:fs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { EventWriter } from '../../src/formats/text/event-writer';
import { TraceSink } from '../../src/trace/sink';
import { outcomeOf } from '../support/outcome';
import { fixturePath, readContent } from '../support/read';
import { withoutWasm } from '../support/without-wasm';
import { ftraceLine, SWITCH } from './text/support';
import { bytesOf } from './tracepoint/inspect';

const RECORDINGS = fs
  .readdirSync(fixturePath('recorded'), { recursive: true })
  .map(String)
  .filter((name) => /(perf\.data|trace\.dat|\.txt)\.xz$/.test(name))
  .filter((name) => !/bpftrace.txt|timehist|killed|profile-|serve-/.test(name));
const MOST_TEXT_BYTES = 200_000;

async function withAndWithout(content) {
  const read = async () => outcomeOf(await readContent(content));
  return [await read(), await withoutWasm(read)];
}

test.each(RECORDINGS)('%s reads the same without WebAssembly', async (name) => {
  const bytes = await bytesOf(name);
  const content = name.endsWith('.txt.xz') ? bytes.subarray(0, MOST_TEXT_BYTES) : bytes;
  const [fast, plain] = await withAndWithout(content);
  expect(fast).toBe(plain);
});

test.each([
  ['causes-plain/perf.data.xz', TraceSink, 'blankEvent'],
  ['ftrace-overrun-6.12/trace.dat.xz', TraceSink, 'blankEvent'],
  ['ftrace-6.12/trace.txt.xz', EventWriter, 'write'],
])('most of %s never reaches the reader', async (name, { prototype }, method) => {
  const taken = vi.spyOn(prototype, method);
  onTestFinished(() => taken.mockRestore());
  const { events } = await readContent(await bytesOf(name));
  expect(taken.mock.calls.length).toBeLessThan(events.count / 3);
});

test('a name that looks like a piece of a line is not taken for one', async () => {
  const names = ['a ==> b', '<...>', 'x prev_pid=1 pr', 'next_comm=y', 'w: 1.000000: z', 'plain'];
  const lines = names.flatMap((prev) =>
    names.map((next) =>
      ftraceLine(`sched_switch: ${SWITCH.replace('kiln', prev).replace('loom', next)}`).replace(
        / +kiln/,
        prev.padStart(16),
      ),
    ),
  );
  const [fast, plain] = await withAndWithout(lines.join('').repeat(3));
  expect(fast).toBe(plain);
});

test('a text with more pieces than are kept reads the same', async () => {
  const waking = (tid) => ftraceLine(`sched_waking: comm=t pid=${tid} prio=120 target_cpu=001`);
  const tids = Array.from({ length: 140_000 }, (_, index) => 1 + (index % 70_000));
  const { events } = await readContent(tids.map(waking).join(''));
  expect(tids.every((tid, row) => events.args[events.argStart[row]] === tid)).toBe(true);
});

test('a name that reaches over the arrow of a switch is read alike, whatever came before', async () => {
  const bodies = [
    ':53 [0] S ==> b:44 [120]',
    'a longer name:7 [120] S ==> a:1 [0] R ==> b:44 [120]',
    ':53 [0] S ==> a:1 [0] R ==> b:44 [120]',
  ];
  const lines = bodies.map((body) => ftraceLine(`sched_switch: ${body}`));
  const [fast, plain] = await withAndWithout(lines.join('').repeat(3));
  expect(fast).toBe(plain);
});
