import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { eventsOf, noticesOf, readFiles } from '../../support/events';
import { bytesOf } from '../tracepoint/inspect';

const ZSTD_MAGIC = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
const keysOf = (trace) => eventsOf(trace).map(({ ns, cpu, name }) => `${ns} ${cpu} ${name}`);

function framesIn(bytes) {
  const offsets: number[] = [];
  for (let at = -1; (at = bytes.indexOf(ZSTD_MAGIC, at + 1)) >= 0;) offsets.push(at);
  return offsets;
}

async function compare(bytes, at) {
  const whole = new Set(keysOf(await readFiles({ bytes })));
  const trace = await readFiles({ damaged: Buffer.from(bytes).fill(0xff, at, at + 8) });
  expect(keysOf(trace).filter((key) => !whole.has(key))).toEqual([]);
  expect(noticesOf(trace, 'truncated')).toEqual([]);
  return { trace, share: trace.events.count / whole.size };
}

test('a damaged chunk of a trace.dat is a gap on its CPU', async () => {
  const bytes = await bytesOf('tracecmd-s390x-6.1/trace.dat');
  const { trace, share } = await compare(bytes, framesIn(bytes).at(-3) + 4);
  expect(share).toBeGreaterThan(0.7);
  expect(share).toBeLessThan(1);
  expect(trace.coverage.gaps).toHaveLength(1);
  expect(trace.notices.map(({ message }) => message)).toEqual([
    expect.stringContaining('1 chunk of events whose compressed data is damaged'),
  ]);
});

test("a trace.dat's damaged kallsyms costs only the symbols", async () => {
  const bytes = await bytesOf('tracecmd-s390x-6.1/trace.dat');
  const { trace } = await compare(bytes, framesIn(bytes)[3] + 4);
  expect(noticesOf(trace, 'skipped-blocks')).toEqual([expect.stringContaining('kernel symbols')]);
  expect(trace.coverage.gaps).toEqual([]);
});

test('perf -z is read up to a damaged record', async () => {
  const bytes = await bytesOf('perf612-pipe-zstd-6.12/perf.data');
  const compressed: number[] = [];
  for (let at = framesIn(bytes)[0] - 8; at < bytes.length; at += bytes.readUInt16LE(at + 6)) {
    if (bytes.readUInt32LE(at) === 81) compressed.push(at + 8);
  }
  const { trace, share } = await compare(bytes, compressed.at(-2));
  expect(share).toBeGreaterThan(0);
  expect(share).toBeLessThan(1);
  expect(noticesOf(trace, 'skipped-blocks')).toEqual([expect.stringContaining('are damaged near')]);
  expect(trace.coverage.gaps).toContainEqual(
    expect.objectContaining({ cause: 'unread', toNs: trace.durationNs }),
  );
});

test('a Perfetto packet with a wrong checksum is skipped', async () => {
  const bytes = await bytesOf('lttng-6.1/converted.pftrace.xz');
  const deflated = deflateSync('some packets');
  deflated[deflated.length - 1] ^= 1;
  const packet = Buffer.from([0x0a, deflated.length + 3, 0x92, 0x03, deflated.length, ...deflated]);
  const trace = await readFiles({ damaged: Buffer.concat([bytes, packet]) });
  expect(trace.events.count).toBe((await readFiles({ bytes })).events.count);
  expect(noticesOf(trace, 'skipped-records')).toEqual(['Skipped 1 damaged packet.']);
  expect(trace.coverage.gaps).toHaveLength(4);
});
