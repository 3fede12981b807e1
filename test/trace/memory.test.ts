import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { Memory, touchPages } from '../../src/trace/memory';
import { perfloupe, scratchFolder } from '../support/command';
import { summaryOfFiles } from '../support/events';

const LONG = 1 << 20;
const isShared = ({ buffer }) => buffer instanceof SharedArrayBuffer;
const folder = scratchFolder(afterAll);

test('touching pages changes no byte', () => {
  const bytes = new Uint8Array(new SharedArrayBuffer(LONG));
  for (let at = 0; at < LONG; at++) bytes[at] = at % 3;
  const before = Buffer.from(bytes);
  touchPages([bytes, bytes.subarray(1, 5000), bytes.subarray(0, 0)]);
  expect(before.equals(bytes)).toBe(true);
});

test('only the parts of long arrays are announced', () => {
  const announced = [];
  const memory = new Memory((stretches) => announced.push(...stretches));
  const [short, long] = [10, LONG].map((length) => memory.array(Float64Array, length));
  memory.willWrite([short, long.subarray(2, 5)]);
  expect(announced.map(({ byteOffset, length }) => [byteOffset, length])).toEqual([[16, 24]]);
  expect(isShared(new Memory().array(Float64Array, LONG))).toBe(false);
});

test('an array that keeps growing is shared once, and keeps its values', () => {
  const memory = new Memory(() => {});
  const long = memory.grown(Int32Array.of(7, -1), LONG);
  const longer = memory.grown(long, 2 * LONG);
  expect([long, longer].map(isShared)).toEqual([true, false]);
  expect([...longer.subarray(0, 3)]).toEqual([7, -1, 0]);
});

test('the command line, with its second thread, sums a long trace up as the engine does alone', async () => {
  const switches = 540_000;
  const text = Array.from({ length: switches }, (_, index) => {
    const [prev, next] = [index, index + 1].map((turn) => 100 + (turn % 7));
    const time = (1 + index / 1e5).toFixed(6);
    return `a-${prev} [000] ${time}: sched_switch: a:${prev} [120] S ==> a:${next} [120]\n`;
  }).join('');
  const file = path.join(folder, 'long.txt');
  fs.writeFileSync(file, text);
  const { status, stdout, stderr } = perfloupe(['summary', file, '--json']);
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
  const { events, threads } = JSON.parse(stdout);
  expect(events).toBe(switches);
  expect(threads).toEqual((await summaryOfFiles({ text })).threads);
}, 60_000);
