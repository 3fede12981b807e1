import { describe, expect, test } from 'vitest';
import { stackOf } from '../../support/read';
import { Context } from '../../../src/base/event-context';
import { UNKNOWN_TID } from '../../../src/trace/trace';
import { eventsOf, noticesOf, readFiles } from '../../support/events';
import { ctfWriter, EVERY_TYPE, everyType } from './write-ctf';

const tick = (time) => ({ id: 0, time, fields: [] });
const times = async (files) => eventsOf(await readFiles(files)).map(({ ns }) => ns);

describe.each([
  ['le', false],
  ['le', true],
  ['be', false],
  ['be', true],
])('byte order %s, aligned %s', (order, aligned) => {
  const ctf = ctfWriter({ order, aligned, clock: 'offset = 1798219194535739393;' });
  const metadata = ctf.packetized(ctf.metadata({ 'app:größe': EVERY_TYPE }), 7);

  test('decodes every kind of field', async () => {
    const trace = await readFiles({
      metadata,
      stream: ctf.packet([everyType(1), everyType(2, true)], { cpu: 3 }),
    });
    const fields = {
      small: '2',
      negative: '-5',
      text: 'größe',
      three: '-2',
      odd: '0x123456789ab',
      _items_length: '2',
      items: '[7, 4294967295]',
      kind: 'many (9)',
      choice: '{x=1, y=[2, 3]}',
      name: 'ab',
      ratio: '1.5',
      words: '[a, b]',
    };
    const event = { name: 'größe', cpu: 3, tid: UNKNOWN_TID, fields };
    expect(eventsOf(trace)).toEqual([
      { ...event, ns: 1798219194535739394n },
      { ...event, ns: 1798219194535739395n },
    ]);
  });

  test('carries when 27 bits of time wrap', async () => {
    const cycles = [2 ** 32 - 5, 2 ** 32 + 5, 2 ** 32 + 2 ** 27 + 4, 2 ** 40, 2 ** 40 + 1];
    const stream = ctf.packet(cycles.map((time) => everyType(time, time === 2 ** 40)));
    expect(await times({ metadata, stream })).toEqual(
      cycles.map((time) => 1798219194535739393n + BigInt(time)),
    );
  });
});

test("applies the clock's frequency and offsets", async () => {
  const ctf = ctfWriter({ clock: 'freq = 3000000; offset_s = 10; offset = 1;' });
  const stream = ctf.packet([tick(1), tick(2), tick(3000000)]);
  expect(await times({ metadata: ctf.metadata({ tick: '' }), stream })).toEqual([
    10_000_000_666n,
    10_000_001_000n,
    11_000_000_333n,
  ]);
});

test("takes the CPU, task, context and stack from perf's fields", async () => {
  const ctf = ctfWriter({ env: 'tracer_name = "perf"; release = "6.1.0";' });
  const fields =
    'int perf_tid, perf_pid, perf_cpu, common_flags, common_pid, n; u64 perf_callchain[n];';
  const chain = [
    [-128, 64],
    [0xffffffff81000010n, 64],
  ];
  const sample = (id) => ({
    id,
    time: id,
    fields: [...[71, 70, 5, 8, 71, 2].map((value) => [value, 32]), ...chain],
  });
  const trace = await readFiles({
    metadata: ctf.metadata({ 'sched:sched_waking': fields, 'cycles:ppp': fields }),
    perf_stream_0: ctf.packet([sample(0), sample(1)]),
  });
  expect(eventsOf(trace)).toMatchObject([
    { name: 'sched_waking', cpu: 5, tid: 71 },
    { name: 'cycles' },
  ]);
  expect(trace).toMatchObject({
    format: 'CTF',
    facts: { kernel: '6.1.0' },
    taskHints: [{ tid: 71, pid: 70 }],
  });
  expect(trace.facts.lttng).toBeUndefined();
  expect(trace.events.context[0]).toBe(Context.HardIrq);
  expect(stackOf(trace, 0)).toMatchObject([{ address: 0xffffffff81000010n }]);
});

describe('losses', () => {
  const ctf = ctfWriter();
  const metadata = ctf.metadata({ sched_switch: '' });
  const read = (...packets) =>
    readFiles({
      metadata,
      stream: Buffer.concat(
        packets.map((context, index) => ctf.packet([tick(10 * index)], context)),
      ),
    });

  test('overwritten packets are a gap of unknown size', async () => {
    const {
      coverage: { gaps },
    } = await read({ sequence: 0 }, { sequence: 1 }, { sequence: 5 });
    expect(gaps).toMatchObject([{ fromNs: 10, toNs: 20, count: null }]);
  });

  test('discards before a snapshot are not counted, and a 32-bit counter may wrap', async () => {
    const { lost } = await read(
      { sequence: 7, discarded: 2 ** 32 - 2 },
      { sequence: 8, discarded: 3 },
    );
    expect(lost).toBe(5);
  });

  test("an application's discards make no gap in the kernel's timeline", async () => {
    const ust = ctfWriter({ env: 'domain = "ust";', uuid: '2' });
    const trace = await readFiles({
      'session/ust/uid/0/64-bit/metadata': ust.metadata({ 'app:request': '', 'app:unused': '' }),
      'session/ust/uid/0/64-bit/channel0_0': ust.packet([tick(5)], { discarded: 9 }),
      'session/kernel/metadata': metadata,
      'session/kernel/channel0_0': ctf.packet([tick(1), tick(9)]),
    });
    expect(eventsOf(trace).map(({ name }) => name)).toEqual([
      'sched_switch',
      'request',
      'sched_switch',
    ]);
    expect(trace).toMatchObject({ lost: 9, coverage: { gaps: [] }, notices: [] });
  });
});

test('opens one of two kernel sessions, and names the other', async () => {
  const session = (uuid) => ({
    [`${uuid}/metadata`]: ctfWriter({ uuid }).metadata({ tick: '' }),
    [`${uuid}/stream`]: ctfWriter().packet([tick(1)]),
  });
  const trace = await readFiles({ ...session('1'), ...session('2') });
  expect(trace.events.count).toBe(1);
  expect(noticesOf(trace, 'several-recordings')).toEqual([expect.stringContaining('2/metadata')]);
});

describe('metadata', () => {
  const ctf = ctfWriter();
  const stream = ctf.packet([tick(1)]);
  const sound = ctf.metadata({ tick: '' });
  const doubling = Array.from({ length: 40 }, (_, n) => `struct s${n + 1} { struct s${n} a, b; };`);

  test('may have a BOM and CRLF', async () => {
    expect(await times({ metadata: `\ufeff${sound.replaceAll('\n', '\r\n')}`, stream })).toEqual([
      1n,
    ]);
  });

  test('is used up to a cut', async () => {
    const trace = await readFiles({ metadata: `${sound} event { name = "ha`, stream });
    expect(trace.events.count).toBe(1);
    expect(noticesOf(trace, 'truncated')).toHaveLength(1);
  });

  test.each([
    ['an unknown type', ctf.metadata({ tick: 'nothing x;' }), /line \d+: the type "nothing"/],
    ['a missing length', ctf.metadata({ tick: 'u8 x[n];' }), /"n", which is no earlier/],
    ['deep nesting', ctf.metadata({ tick: 'struct {'.repeat(100_000) }), /nest more than 64/],
    [
      'types that multiply',
      ctf.metadata({ tick: `struct s0 {}; ${doubling.join('')} struct s40 x;` }),
      /more than 4,096 fields/,
    ],
  ])('refuses %s', async (_, metadata, message) => {
    await expect(readFiles({ metadata, stream })).rejects.toThrow(message);
  });
});
