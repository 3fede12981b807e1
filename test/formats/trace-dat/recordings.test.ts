import { describe, expect, test } from 'vitest';
import { readContent, readPaths } from '../../support/read';
import {
  bytesOf,
  eventsOf,
  expectedTotals,
  noticesOf,
  recorded,
  secondsOf,
  textOf,
  totalsOf,
} from '../tracepoint/inspect';

const V6 = 'tracecmd-v6-6.1/trace.dat.xz';
const STACKS = 'tracecmd-v7-6.12/trace.dat.xz';
const S390_ZSTD = 'tracecmd-s390x-6.1/trace.dat';
const WRAPPED = 'ftrace-overrun-6.12/trace.dat.xz';

const open = (name, options = {}) => readPaths([recorded(name)], options);

test.each([V6, STACKS, S390_ZSTD, WRAPPED])(
  '%s has the totals of trace-cmd, in chunks of any size',
  async (name) => {
    const bytes = await bytesOf(name);
    for (const chunkBytes of [1, 1 << 20]) {
      const trace = await readContent(bytes, { chunkBytes });
      expect(totalsOf(trace)).toEqual(expectedTotals(name));
      expect(trace.notices).toEqual([]);
      expect(trace.facts).toMatchObject({
        cpuCount: 4,
        kernel: expect.stringMatching(/^6\.1/),
        stateFormat: { preempted: 256 },
      });
    }
  },
);

test('a big-endian file has the times, tasks and fields that trace-cmd prints', async () => {
  const printed = (await textOf('tracecmd-s390x-6.1/report-R.txt.xz')).matchAll(
    /-(\d+) +\[(\d{3})\] +(\d+\.\d{9}): (\w+): +(.*)/g,
  );
  const fromBytes = (_, list) =>
    Buffer.from(list.replaceAll(', ', ''), 'hex').toString().split('\0')[0];
  const theirs = Array.from(printed, ([, tid, cpu, time, name, text]) => {
    const plain = text
      .replace(/ARRAY\[(.*?)\]/g, fromBytes)
      .replace(/target_cpu=0*(?=\d)/, 'target_cpu=');
    return `${time} ${Number(cpu)} ${tid} ${name} ${plain}`;
  });
  const ours = eventsOf(await open(S390_ZSTD)).map(({ ns, cpu, tid, name, fields }) => {
    const pairs = Object.entries(fields).map((pair) => pair.join('='));
    return `${secondsOf(ns)} ${cpu} ${tid} ${name} ${pairs.join(' ')}`;
  });
  expect(ours.sort()).toEqual(theirs.sort());
});

test('every event has its own stack, as trace-cmd prints it', async () => {
  const printed = (await textOf('tracecmd-v7-6.12/report-t.txt.xz')).matchAll(
    /\[(\d{3})\] +\S+ kernel_stack:.*((?:\n=> .*)+)/g,
  );
  const theirs = Array.from(printed, ([, cpu, frames]) => `${Number(cpu)}${frames}`);
  const events = eventsOf(await open(STACKS));
  const frameLine = ({ symbol, address }) =>
    `\n=> ${symbol.split('+')[0]} (${address.toString(16)})`;
  const ours = events.map(({ cpu, stack }) => `${cpu}${stack.map(frameLine).join('')}`);
  expect(ours.sort()).toEqual(theirs.sort());
  // The innermost frame is the function that wrote the event, so it shows a stack on the wrong one.
  const writerOf = (name) =>
    name.replace(/^sched_wak.*/, 'sched_wakeup_template').replace('_exit', '_template');
  expect(events.filter(({ name, stack }) => !stack[0].symbol.includes(writerOf(name)))).toEqual([]);
});

test('a wrapped buffer starts with a gap, of the size that trace-cmd prints', async () => {
  const {
    coverage: { gaps },
  } = await open(WRAPPED);
  expect(gaps).toMatchObject(
    [
      [0, 1180],
      [2, 1808],
      [3, 1095],
    ].map(([cpu, count]) => ({ cpu, count, fromNs: 0 })),
  );
});

describe.each([V6, WRAPPED, S390_ZSTD])('%s cut short', (name) => {
  test('keeps the events before the cut, on their CPUs, and the rest is a gap', async () => {
    const bytes = await bytesOf(name);
    const whole = await readContent(bytes);
    const cut = await readContent(
      bytes.subarray(0, bytes.length - (name === S390_ZSTD ? 45_000 : 150_000)),
    );
    const { count, cpu, tid } = cut.events;
    expect(count).toBeGreaterThan(1000);
    expect(count).toBeLessThan(whole.events.count);
    expect(cpu.subarray(0, count)).toEqual(whole.events.cpu.subarray(0, count));
    expect(tid.subarray(0, count)).toEqual(whole.events.tid.subarray(0, count));
    expect(cut.coverage.gaps).toContainEqual(
      expect.objectContaining({ cpu: 3, toNs: cut.durationNs }),
    );
    expect(noticesOf(cut)).toEqual([expect.stringMatching(/^truncated/)]);
  });

  test('is refused if no event is left', async () => {
    await expect(readContent((await bytesOf(name)).subarray(0, 2000))).rejects.toThrow(
      /cut short.*before its first event/,
    );
  });
});
