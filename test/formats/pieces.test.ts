import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { stackOf } from '../support/read';
import { eventsOf, noticesOf, readFiles, unpackFixture } from '../support/events';
import { bytesOf, textOf } from './tracepoint/inspect';

const text = await textOf('ftrace-6.12/trace-start.txt.xz');
const lines = text.split(/(?<=\n)/);
const header = lines.filter((line) => line.startsWith('#')).join('');
const whole = eventsOf(await readFiles({ text }));
const third = Math.ceil(lines.length / 3);
const [a, b, c] = [0, 1, 2].map((part) => lines.slice(part * third, (part + 1) * third).join(''));
const countOf = async (piece) => (await readFiles({ piece })).events.count;

function splitBytes(bytes, count) {
  const size = Math.ceil(bytes.length / count);
  const part = (index) => [
    `x.a${'abcde'[index]}`,
    bytes.subarray(index * size, (index + 1) * size),
  ];
  return Object.fromEntries(Array.from({ length: count }, (_, index) => part(index)));
}

const ofCpu = (cpu) =>
  header +
  lines
    .filter(
      (line) => line.includes(` [00${cpu}] `) && /\[(00\d)\] \S{5} /.exec(line)[1] === `00${cpu}`,
    )
    .join('');
const perCpu = Object.fromEntries(
  [0, 1, 2, 3].map((cpu) => [`per_cpu/cpu${cpu}/trace`, ofCpu(cpu)]),
);
const later = (piece, seconds) =>
  piece.replace(/ (\d+)(\.\d{6}: )/g, (_, whole, rest) => ` ${Number(whole) + seconds}${rest}`);

describe('joins', () => {
  test.each([
    ['text split by lines, in any order', { 'trace.ac': c, 'trace.aa': a, 'trace.ab': b }],
    ['pieces under any name', { first: a, second: b, last: c }],
    ['packed pieces', { 't.1.gz': gzipSync(a), 't.2.gz': gzipSync(b), 't.3.gz': gzipSync(c) }],
    ['text split within lines', splitBytes(Buffer.from(text), 4)],
    ['a split gzip', splitBytes(gzipSync(text), 3)],
  ])('%s', async (_, files) => {
    const trace = await readFiles(files);
    expect(eventsOf(trace)).toEqual(whole);
    expect(trace.coverage.gaps).toEqual([]);
    expect(trace.notices.filter(({ kind }) => kind !== 'joined-files')).toEqual([]);
  });

  test("each CPU's text", async () => {
    const byCpu = (events) => events.toSorted((x, y) => x.cpu - y.cpu);
    const trace = await readFiles(perCpu);
    expect(byCpu(eventsOf(trace))).toEqual(byCpu(whole));
    expect(trace.coverage.gaps).toEqual([]);
  });

  test('a perf.data split within records', async () => {
    const data = await bytesOf('perf-process-6.12/perf.data.xz');
    expect(eventsOf(await readFiles(splitBytes(data, 3)))).toEqual(
      eventsOf(await readFiles({ data })),
    );
  });

  test('what trace-cmd split wrote', async () => {
    const trace = await readFiles(await unpackFixture('recorded/tracecmd-v6-6.1/split.tar.xz'));
    const original = await readFiles({ dat: await bytesOf('tracecmd-v6-6.1/trace.dat.xz') });
    expect(eventsOf(trace)).toEqual(eventsOf(original));
    expect(noticesOf(trace, 'joined-files')).toEqual([expect.not.stringContaining('gap')]);
  });

  test("pieces with their own events' stacks", async () => {
    const script = await textOf('perf-lock-stacks-6.12/script-ns.txt.xz');
    const [x, , z] = [0, 1, 2].map(
      (part) =>
        `${script
          .split('\n\n')
          .slice(200 * part, 200 * part + 200)
          .join('\n\n')}\n\n`,
    );
    const stacksOf = async (files) => {
      const trace = await readFiles(files);
      return Array.from(trace.order, (row) => stackOf(trace, row));
    };
    const apart = [...(await stacksOf({ x })), ...(await stacksOf({ z }))];
    expect(await stacksOf({ 's.aa': x, 's.ac': z })).toEqual(apart);
  });
});

describe('shows as a gap on every CPU', () => {
  const damaged = gzipSync(b).fill(0, 200, 220);

  test.each([
    ['a missing piece', { 'trace.aa': a, 'trace.ac': c }, 'joined-files', /shown as a gap/],
    [
      'a damaged block',
      { gz: Buffer.concat([gzipSync(a), damaged, gzipSync(c)]) },
      'skipped-blocks',
      /gzip data is damaged/,
    ],
  ])('%s', async (_, files, kind, message) => {
    const trace = await readFiles(files);
    const middle = Number(eventsOf(await readFiles({ b }))[20].ns - trace.baseNs);
    const across = trace.coverage.gaps.filter(
      ({ fromNs, toNs }) => fromNs <= middle && toNs >= middle,
    );
    expect(new Set(across.map(({ cpu }) => cpu))).toEqual(new Set([0, 1, 2, 3]));
    expect((await countOf(a)) + (await countOf(c)) - trace.events.count).toBeLessThan(2);
    expect(noticesOf(trace, kind)).toEqual([expect.stringMatching(message)]);
  });
});

describe('the files of perf record --switch-output', async () => {
  const perf = await bytesOf('../../../public/samples/perf-sched-6.12.perf.data.xz');
  const [start, size] = [40, 48].map((at) => Number(perf.readBigUInt64LE(at)));
  const records: Buffer[] = [];
  for (let at = start; at < start + size; at += records.at(-1)!.length) {
    records.push(perf.subarray(at, at + perf.readUInt16LE(at + 6)));
  }
  const timeOf = (record) => record.readBigUInt64LE(32);
  const isSample = (record) => record.readUInt32LE(0) === 9;
  const times = records
    .filter(isSample)
    .map(timeOf)
    .sort((x, y) => Number(x - y));

  /** The recording with only one third of its samples. The others become FINISHED_ROUND records. */
  function part(index, firstId = 0) {
    const [from, to = 2n ** 64n] = [index, index + 1].map(
      (at) => times[Math.ceil((at * times.length) / 3)],
    );
    const file = Buffer.from(perf);
    for (const record of records.filter(isSample)) {
      if (timeOf(record) < from || timeOf(record) >= to)
        file[record.byteOffset - perf.byteOffset] = 68;
    }
    file.write('--switch-output\0', file.indexOf('sched\0', file.lastIndexOf('/perf\0')));
    file[104 + 7] = firstId;
    return file;
  }
  const named = (...files) =>
    Object.fromEntries(files.map((file, at) => [`perf.data.20261230000${at}1742`, file]));

  test('are joined', async () => {
    const trace = await readFiles(named(part(0), part(1), part(2)));
    expect(trace.events.count).toBe(await countOf(perf));
    expect(trace.coverage.gaps).toEqual([]);
  });

  test('have a gap where one is missing', async () => {
    expect((await readFiles(named(part(0), part(2)))).coverage.gaps).toHaveLength(4);
  });

  test('are kept apart from those of another run', async () => {
    const trace = await readFiles(named(part(0), part(1, 1)));
    expect(noticesOf(trace, 'several-recordings')).toHaveLength(1);
  });
});

describe('keeps apart', () => {
  test.each([
    ['a copy', { 'trace.aa': text, 'trace.ab': text }],
    ['pieces that overlap', { 'trace.aa': a + b, 'trace.ab': b + c }],
    ['the whole and its pieces', { trace: text, 'trace.aa': a, 'trace.ab': b, 'trace.ac': c }],
    ["the whole and each CPU's text", { trace: text, ...perCpu }],
    ['two runs', { 'run1.txt': text, 'run2.txt': later(text, 1) }],
    ['two runs that are named like pieces', { 'trace.aa': a, 'trace.ab': later(b, 60) }],
    ['CPUs of two runs', { cpu0: ofCpu(0), cpu1: later(ofCpu(1), 60) }],
    ['a backup', { trace: b, 'trace.old': a }],
  ])('%s', async (_, files) => {
    const trace = await readFiles(files);
    expect(await Promise.all(Object.values(files).map(countOf))).toContain(trace.events.count);
    expect(trace.notices.map(({ kind }) => kind)).toEqual(['several-recordings']);
  });
});

test('a larger backup loses to the current file, packed or not', async () => {
  const trace = await readFiles({ 'trace.old.gz': gzipSync(text), 'trace.gz': gzipSync(a) });
  expect(trace.events.count).toBe(await countOf(a));
});
