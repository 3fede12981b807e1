import { describe, expect, test } from 'vitest';
import { readFiles } from '../../support/events';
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

const S390 = 'perf-sched-s390x-6.1/perf.data.xz';
const PIPE = 'perf-pipe-6.1/perf.data.xz';
const ZSTD = 'perf612-pipe-zstd-6.12/perf.data';
const LOST = 'perf-lost-6.12/perf.data.xz';
const PROCESS = 'perf-process-6.12/perf.data.xz';
const SWITCHES = 'perf-switch-events-6.12/perf.data.xz';
const STACKS = 'perf-lock-stacks-6.12/perf.data.xz';
const KILLED = 'perf-killed-6.12/perf.data.xz';

const open = (name, options = {}) => readPaths([recorded(name)], options);

test.each([S390, PIPE, ZSTD, LOST, PROCESS, SWITCHES, STACKS])(
  '%s has the totals of perf script',
  async (name) => {
    const trace = await open(name);
    expect(totalsOf(trace)).toEqual(expectedTotals(name));
    expect(trace.notices).toEqual([]);
    expect(trace).toMatchObject({
      facts: { cpuCount: 4 },
      coverage: { perTask: name === PROCESS },
    });
  },
);

test.each([PIPE, ZSTD, STACKS])('%s reads the same in tiny chunks', async (name) => {
  const bytes = await bytesOf(name);
  const [whole, pieces] = [await readContent(bytes), await readContent(bytes, { chunkBytes: 37 })];
  expect(totalsOf(pieces)).toEqual(totalsOf(whole));
  expect(eventsOf(pieces, 300)).toEqual(eventsOf(whole, 300));
});

test('a big-endian file has the times, CPUs and fields that perf script prints', async () => {
  const trace = await open(S390);
  const printed = (await textOf('perf-sched-s390x-6.1/script-ns.txt.xz')).matchAll(
    /\[(\d{3})\] +(\d+\.\d{9}): +sched:(\w+): (.*)/g,
  );
  const theirs = Array.from(printed, ([, cpu, time, name, text]) => {
    const plain = text
      .replace(/ \[ns\]|prev_state=\S+ ==> /g, '')
      .replace(/target_cpu=0*(?=\d)/, 'target_cpu=');
    return `${time} ${Number(cpu)} ${name} ${plain}`;
  });
  const ours = eventsOf(trace).map(({ ns, cpu, name, fields }) => {
    const pairs = Object.entries(fields).filter(([field]) => field !== 'prev_state');
    const text = pairs.map((pair) => pair.join('=')).join(' ');
    // The kernel prints the parent's fields under shorter names.
    return `${secondsOf(ns)} ${cpu} ${name} ${text.replace(/^parent_(.*)parent_/, '$1')}`;
  });
  expect(ours.sort()).toEqual(theirs.sort());
  expect(trace.facts.kernel).toBe('6.1.0-50-s390x');
  expect(trace.facts.stateFormat?.preempted).toBe(256);
  expect(trace.facts.stateFormat?.letters.map(([, letter]) => letter).join('')).toBe('SDTtXZPI');
});

test('call chains have the kernel symbols and user files that perf script prints', async () => {
  const trace = await readPaths([STACKS, 'perf-lock-stacks-6.12/kallsyms.xz'].map(recorded));
  const blocks = (await textOf('perf-lock-stacks-6.12/script-ns.txt.xz')).trim().split('\n\n');
  // An address of 0 ends a chain, and is no frame.
  const theirs = blocks.map((block) =>
    Array.from(block.matchAll(/^\t *(?!0 )(\w+) (.*) \((.*)\)$/gm), ([, address, symbol, file]) =>
      /^ffffffff[89abc]/.test(address) && symbol !== '[unknown]'
        ? symbol.replace(/\+0x0$/, '')
        : file,
    ).join(' '),
  );
  const ours = eventsOf(trace).map(({ stack }) =>
    stack
      .map(({ symbol, module }) => symbol ?? module ?? '[unknown]')
      .join(' ')
      .replace(' [cut]', ''),
  );
  expect(ours).toEqual(theirs);
});

test('each LOST record becomes a gap on its CPU', async () => {
  const {
    coverage: { gaps },
    events,
    lost,
  } = await open(LOST);
  expect(gaps.reduce((sum, { count }) => sum + count!, 0)).toBe(lost);
  expect(gaps.filter(({ cpu, nextRow }) => nextRow >= 0 && events.cpu[nextRow] !== cpu)).toEqual(
    [],
  );
});

describe('a killed recording', () => {
  test('is refused with the cause and the cure', async () => {
    await expect(open(KILLED)).rejects.toThrow(/killed.*lacks the event formats.*formats\.txt/);
  });

  test('opens beside the saved formats, however they were saved', async () => {
    const formats = await textOf('perf-killed-6.12/formats.txt');
    const data = await bytesOf(KILLED);
    for (const text of [
      formats,
      `\ufeff${formats}`,
      `$ cat format\n${formats}`.replaceAll('\n', '\r\n'),
    ]) {
      const trace = await readFiles({ 'formats.txt': text, 'perf.data': data });
      expect(totalsOf(trace)).toEqual(expectedTotals(KILLED));
      expect(noticesOf(trace)[0]).toMatch(/^truncated: .*killed/);
    }
  });
});

describe('a file cut short', () => {
  const half = async (name) => {
    const bytes = await bytesOf(name);
    return readContent(bytes.subarray(0, (bytes.length >> 1) + 3));
  };

  test.each([PIPE, ZSTD, SWITCHES])('%s keeps the events before the cut', async (name) => {
    const [cut, whole] = [await half(name), await open(name)];
    const { count, tid } = cut.events;
    expect(count).toBeGreaterThan(1000);
    expect(tid.subarray(0, count)).toEqual(whole.events.tid.subarray(0, count));
    expect(noticesOf(cut)).toContainEqual(expect.stringMatching(/^truncated: .*cut short/));
  });

  test('says that it has lost its formats', async () => {
    const trace = await half(PROCESS);
    expect(noticesOf(trace)[0]).toMatch(/^truncated: .*lacks the event formats/);
    expect(eventsOf(trace, 1)[0]).toMatchObject({
      name: expect.stringMatching(/^tracepoint \d+$/),
    });
  });

  test('inside its header is refused', async () => {
    await expect(readContent((await bytesOf(PROCESS)).subarray(0, 90))).rejects.toThrow(
      /header is cut short/,
    );
  });
});
