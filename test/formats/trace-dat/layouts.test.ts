import { describe, expect, test } from 'vitest';
import { readContent } from '../../support/read';
import { ID, join, Machine, MACHINES } from '../tracepoint/build';
import { eventsOf, noticesOf } from '../tracepoint/inspect';
import { DatWriter } from './build';

describe.each(MACHINES)('%s', (_, machine) => {
  const dat = new DatWriter(machine);
  const { u16, u32, long } = machine;
  const aSwitch = (delta = 0) => dat.entry(machine.switchRecord(7, 8, 2), delta);
  const marker = (text) => dat.entry(machine.record(ID.print, {}, long(0xc104), `${text}\n\0`));
  const readPage = async (entries, tables = {}) =>
    eventsOf(await readContent(dat.version6({ '': [[dat.page(1000, entries)]] }, tables)));

  test.each(['6', 'none', 'zlib', 'zstd'])(
    'instances and losses in version 6 or compressed with %s',
    async (compression) => {
      const buffers = {
        '': [
          [],
          [
            dat.page(1000, [aSwitch(5)]),
            dat.page(3000, [aSwitch()], 12),
            dat.page(4000, [aSwitch()], null),
          ],
        ],
        probe: [[dat.page(2000, [marker('hello')])], []],
      };
      const trace = await readContent(
        compression === '6' ? dat.version6(buffers) : dat.version7(buffers, { compression }),
      );
      expect(eventsOf(trace)).toMatchObject([
        { ns: 1005n, cpu: 1, tid: 7, slots: { prev_comm: 'task-7', prev_state: 2, next_pid: 8 } },
        { ns: 2000n, cpu: 0, slots: { buf: 'hello' }, fields: { buf: 'hello', instance: 'probe' } },
        { ns: 3000n },
        { ns: 4000n },
      ]);
      expect(trace.coverage.gaps).toMatchObject([
        { cpu: 1, fromNs: 0, toNs: 1995, count: 12 },
        { cpu: 1, count: null },
      ]);
      expect(trace.taskHints.map(({ tid, name }) => [tid, trace.strings.get(name)])).toEqual([
        [7, 'saved name'],
      ]);
      expect(trace.notices).toEqual([]);
    },
  );

  test('time extends, absolute times, discarded events and long records', async () => {
    const discarded = join(dat.header(29, 3), u32(12, 0, 0));
    const text = 'x'.repeat(300);
    const events = await readPage([
      dat.timeEntry(30, 2n ** 40n + 1n),
      aSwitch(1),
      discarded,
      marker(text),
      dat.timeEntry(31, 2n ** 50n + 7n),
      aSwitch(2),
      dat.header(29, 0),
      u32(1, 1),
    ]);
    expect(events.map(({ ns }) => ns)).toEqual([
      2n ** 40n + 1002n,
      2n ** 40n + 1005n,
      2n ** 50n + 9n,
    ]);
    expect(events[1].fields.buf).toBe(text);
  });

  test('an interrupt between an event and its stack does not take that stack', async () => {
    const irq = machine.record(ID.irq, { flags: 8 }, u16(-3), u32(5 << 16), 'eth0\0');
    const stack = (flags, address) =>
      dat.entry(machine.record(ID.stack, { flags }, u32(1), long(address, 0xbad)));
    const kallsyms = '0000c100 T schedule\n0000c200 T handle_irq\n';
    expect(
      await readPage([aSwitch(), dat.entry(irq), stack(8, 0xc210), stack(0, 0xc12c)], { kallsyms }),
    ).toMatchObject([
      { stack: [{ symbol: 'schedule+0x2c' }] },
      {
        slots: { irq: -3, name: 'eth0' },
        fields: { irq: '-3', name: 'eth0' },
        stack: [{ symbol: 'handle_irq+0x10' }],
      },
    ]);
  });

  test('strings and symbols that events point to', async () => {
    const printk = '0xd000 : "vat %s: %d of %lu\\n"\n0xd100 : "Rescheduling interrupts"\n';
    const bprint = machine.record(ID.bprint, {}, long(0xc104, 0xd000), 'oak\0', u32(-2), long(9));
    const entries = [
      dat.entry(bprint),
      dat.entry(machine.record(ID.ipi, {}, long(0xd100))),
      marker('hi'),
    ];
    expect(await readPage(entries, { printk, kallsyms: '0000c100 T vat_fill\n' })).toMatchObject([
      { fields: { buf: 'vat oak: -2 of 9' } },
      { slots: { reason: 'Rescheduling interrupts' } },
      { fields: { ip: '0xc104 (vat_fill+0x4)' } },
    ]);
  });
});

const machine = new Machine();
const dat = new DatWriter(machine);
const { u32, u64 } = machine;
const aSwitch = dat.entry(machine.switchRecord(7, 8));
const onePage = { '': [[dat.page(5_000_000_000, [aSwitch])]] };
const timeShift = (flags) => [
  12,
  u64(1),
  u32(flags, 1, 2),
  u64(4e9, 6e9),
  u64(100, 300),
  u64(1, 1),
];

// The times are those that trace-cmd 3.1.6 prints for these files.
const TIME_CASES = [
  ['DATE', [[1, '0x6466b7d0b5c00\0']], 1_766_277_338_605_376_000n],
  ['OFFSET', [[7, '-1500\0']], 4_999_998_500n],
  ['TSC2NSEC', [[14, u32(3, 1), u64(1000)]], 7_500_000_000n],
  [
    'TSC2NSEC and OFFSET',
    [
      [14, u32(3, 1), u64(0)],
      [7, '5\0'],
    ],
    7_500_000_005n,
  ],
  ['TIME_SHIFT', [timeShift(0)], 5_000_000_100n],
  ['TIME_SHIFT, interpolated', [timeShift(1)], 5_000_000_200n],
  ['an unknown option', [[99, 'x']], 5_000_000_000n],
];
test.each(TIME_CASES)('the time with %s', async (_, options, ns) => {
  for (const file of [dat.version6(onePage, { options }), dat.version7(onePage, { options })]) {
    expect(eventsOf(await readContent(file))).toMatchObject([{ ns }]);
  }
});

test('a clock that does not count nanoseconds gets a notice', async () => {
  const trace = await readContent(
    dat.version6(onePage, { options: [[4, 'local [x86-tsc] mono\n\0']] }),
  );
  expect(noticesOf(trace)).toEqual([expect.stringMatching(/^clock-unit.*x86-tsc/)]);
});

test('an event that two instances hold counts once', async () => {
  const trace = await readContent(dat.version6({ ...onePage, again: onePage[''] }));
  expect(trace.events.count).toBe(1);
  expect(noticesOf(trace)).toEqual([expect.stringMatching(/^repeated-events: Left out 1 copy/)]);
});

test.each([
  ['1 event whose format', dat.entry(machine.record(999, {})), 3],
  ['1 damaged record', dat.entry(machine.record(ID.switch, {})), 3],
  ['1 damaged page', join(dat.header(0, 0), u32(9000)), 2],
])('reading goes on, with a notice: %s', async (words, odd, count) => {
  const pages = [dat.page(1, [aSwitch, odd, aSwitch]), dat.page(2, [aSwitch])];
  const trace = await readContent(dat.version6({ '': [pages] }));
  expect(trace.events.count).toBe(count);
  expect(noticesOf(trace)).toEqual([expect.stringContaining(words)]);
});

test("a latency tracer's text is read as text", async () => {
  const text = 'kiln-71 2d..2. 250us+: sched_waking: comm=loom pid=72 prio=120 target_cpu=001\n';
  const trace = await readContent(dat.version6({ '': [[]] }, { text }));
  expect(eventsOf(trace)).toMatchObject([{ name: 'sched_waking', tid: 71, cpu: 2 }]);
});

test('an unknown version or compression is named and refused', async () => {
  await expect(readContent(machine.preamble('8', 4096))).rejects.toThrow(/version "8"/);
  const file = dat.version7(onePage, { compression: 'zlib' });
  file.write('lzma', file.indexOf('zlib'));
  await expect(readContent(file)).rejects.toThrow(/compressed with "lzma"/);
});

test('instances with their own times and filters keep each event once', async () => {
  const toTid = (tid, delta) => dat.entry(machine.switchRecord(7, tid, 1), delta);
  const trace = await readContent(
    dat.version6({
      '': [[dat.page(1000, [toTid(8, 0), toTid(8, 500)])]],
      other: [[dat.page(1040, [toTid(8, 0), toTid(9, 200), toTid(8, 300), toTid(8, 900)])]],
    }),
  );
  expect(eventsOf(trace).map(({ ns }) => ns)).toEqual([1000n, 1240n, 1500n, 2440n]);
});

test("an instance's dropped events are a gap from its last event on", async () => {
  const toTid = (tid, delta) => dat.entry(machine.switchRecord(7, tid, 1), delta);
  const options = [
    'CPU: 0\ndropped events: 0\n',
    '\nBuffer: other\n\n',
    'CPU: 0\ndropped events: 4\n',
  ].map((text) => [2, `${text}\0`]);
  const buffers = {
    '': [[dat.page(1000, [toTid(8, 0), toTid(8, 900)])]],
    other: [[dat.page(1200, [toTid(9, 0)])]],
  };
  expect(await readContent(dat.version6(buffers, { options }))).toMatchObject({
    lost: 4,
    coverage: { gaps: [{ cpu: 0, fromNs: 200, toNs: 900, cause: 'buffer-full' }] },
  });
});
