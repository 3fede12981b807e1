import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SWITCH } from '../../../src/trace/events/sched';
import {
  eventsOf,
  expectTasks,
  noticesOf,
  readFiles,
  summaryOfFiles,
  unpackFixture,
} from '../../support/events';
import { fixturePath } from '../../support/read';

const expectedOf = (name) =>
  JSON.parse(fs.readFileSync(fixturePath(`recorded/${name}/expected.json`), 'utf8'));
const whole = await unpackFixture('recorded/lttng-6.1/ctf.tar.xz');
const lossy = await unpackFixture('recorded/lttng-context-lost-6.1/ctf.tar.xz');

describe('an LTTng recording', () => {
  test('has the figures that babeltrace gives', async () => {
    const { events, byName, durationNs, tasks } = expectedOf('lttng-6.1');
    const summary = await summaryOfFiles(whole);
    expect(summary).toMatchObject({ format: 'LTTng CTF', events, byName, durationNs, lost: 0 });
    expect(noticesOf(summary, 'unused-files')).toEqual([]);
    expectTasks(summary, tasks);
  });

  test('names its kernel, host and tracer', async () => {
    expect((await readFiles(lossy)).facts).toEqual({
      kernel: '6.1.0-59-amd64',
      host: 'demo',
      lttng: { version: [2, 13, 9] },
    });
  });

  test('has the time, CPU, task and plain fields that babeltrace prints, for every event', async () => {
    const [text] = Object.values(
      await unpackFixture('recorded/lttng-context-lost-6.1/babeltrace-seconds.txt.xz'),
    );
    const lines = new TextDecoder().decode(text).trim().split('\n');
    const lineAt = new Map(
      lines.map((line) => [
        line
          .match(/^\[(\d+)\.(\d+)\].*?cpu_id = (\d+)/)
          .slice(1)
          .join(''),
        line,
      ]),
    );
    const events = eventsOf(await readFiles(lossy, { chunkBytes: 100 }));
    const differing = events.filter(({ ns, cpu, tid, name, fields }) => {
      const line = lineAt.get(`${ns}${cpu}`)?.replaceAll('"', '') ?? '';
      const plain = Object.entries(fields).filter(([, value]) => /^[\w /:-]*$/.test(value));
      const parts = plain.map(([key, value]) => `${key.replace('context.', '')} = ${value}`);
      return ![` ${name}: `, `{ tid = ${tid},`, ...parts].every((part) =>
        line.toLowerCase().includes(part.toLowerCase()),
      );
    });
    expect(events).toHaveLength(lines.length);
    expect(differing.slice(0, 3)).toEqual([]);
  });

  test('counts its discards, and has a gap wherever a switch is missing', async () => {
    const trace = await readFiles(lossy);
    expect(trace.lost).toBe(expectedOf('lttng-context-lost-6.1').lost);
    const { cpu, type, args, argStart, count } = trace.events;
    const afterGap = new Set(trace.coverage.gaps.map(({ nextRow }) => nextRow));
    const running = new Map();
    const unexplained = [];
    for (let row = 0; row < count; row++) {
      if (afterGap.has(row)) running.delete(cpu[row]);
      if (trace.types[type[row]].name !== 'sched_switch') continue;
      const previous = args[argStart[row] + SWITCH.prevTid.at];
      if ((running.get(cpu[row]) ?? previous) !== previous) unexplained.push(row);
      running.set(cpu[row], args[argStart[row] + SWITCH.nextTid.at]);
    }
    expect(unexplained).toEqual([]);
  });

  test('takes processes from the pid context', async () => {
    const { threads } = await summaryOfFiles(lossy);
    expect(threads.some(({ tid, pid }) => pid !== null && pid !== tid)).toBe(true);
  });

  test('reads a rotated stream in time order, whatever its files are called', async () => {
    const { 'ctf/kernel/channel0_1': stream, ...rest } = lossy;
    const rotated = {
      ...rest,
      'ctf/kernel/channel0_1_0': stream.subarray(8 * 4096),
      'ctf/kernel/channel0_1_1': stream.subarray(0, 8 * 4096),
    };
    expect(await summaryOfFiles(rotated)).toEqual(await summaryOfFiles(lossy));
  });

  test('reads overlapping snapshots once', async () => {
    const copies = Object.entries(lossy).map(([name, bytes]) => [`again/${name}`, bytes]);
    const trace = await readFiles({ ...lossy, ...Object.fromEntries(copies) });
    expect(trace.events.count).toBe(5864);
    expect(noticesOf(trace, 'skipped-records')).toEqual([
      expect.stringMatching(/102 packets that had been read/),
    ]);
  });

  test.each([10, 2000])('opens up to a cut %i bytes into a packet', async (into) => {
    const name = 'ctf/kernel/channel0_1';
    const onCpu = (trace) => eventsOf(trace).filter(({ cpu }) => cpu === 1);
    const trace = await readFiles({ ...lossy, [name]: lossy[name].subarray(0, 4096 + into) });
    const kept = onCpu(trace);
    expect(kept.length).toBeGreaterThan(20);
    expect(kept).toEqual(onCpu(await readFiles(lossy)).slice(0, kept.length));
    expect(noticesOf(trace, 'truncated')).toEqual([expect.stringContaining(name)]);
  });

  test('goes on after a damaged packet, and counts what it skipped', async () => {
    const stream = lossy['ctf/kernel/channel0_1'].slice().fill(0xee, 4200, 8192);
    const trace = await readFiles({ ...lossy, 'ctf/kernel/channel0_1': stream });
    expect(trace.events.count).toBeGreaterThan(5864 - 100);
    expect(noticesOf(trace, 'skipped-records')).toEqual([
      expect.stringMatching(/Skipped [\d,]+ bytes.*channel0_1/),
    ]);
  });

  test.each(['metadata', 'channel0_0'])('asks for the folder when given %s alone', async (name) => {
    await expect(readFiles({ [name]: lossy[`ctf/kernel/${name}`] })).rejects.toThrow(
      'Open the whole folder',
    );
  });
});
