import { describe, expect, test } from 'vitest';
import { Context } from '../../../src/base/event-context';
import { readFiles } from '../../support/events';
import { readContent } from '../../support/read';
import { ID, join, Machine, MACHINES, padTo, zstdFrame } from '../tracepoint/build';
import { eventsOf, noticesOf } from '../tracepoint/inspect';
import { PerfWriter, SAMPLE, USUAL } from './build';

describe.each(MACHINES)('%s', (_, machine) => {
  const perf = new PerfWriter(machine);
  const epoch = 1_766_000_000_123_456_789n;
  const lock = machine.record(ID.lock, { flags: 8 }, machine.long(0xc0de0040), machine.u32(33));
  const records = [
    perf.sample(machine.switchRecord(7, 8, 2), { time: epoch, cpu: 3 }),
    perf.sample(lock, { id: 2, time: epoch + 1n }),
  ];
  const events = [
    {
      name: 'sched_switch',
      ns: epoch,
      cpu: 3,
      tid: 7,
      context: Context.Task,
      slots: { prev_comm: 'task-7', prev_state: 2, next_pid: 8 },
    },
    {
      name: 'contention_begin',
      ns: epoch + 1n,
      context: Context.HardIrq,
      slots: { lock_addr: 0xc0de0040n },
      fields: { lock_addr: '0xc0de0040', flags: '33' },
    },
  ];

  test.each([64, 136, 200])('attrs of %i bytes, in file and pipe mode', async (size) => {
    const attrs = [perf.attr({ size }), perf.attr({ size, config: ID.lock })];
    const trace = await readContent(perf.file(records, { attrs }));
    expect(eventsOf(trace)).toMatchObject(events);
    expect(trace.facts).toMatchObject({ host: 'orchard', kernel: '6.1.0' });
    expect(eventsOf(await readContent(perf.pipe(records, { attrs })))).toMatchObject(events);
  });

  test.each([81, 83])('a record that straddles two compressed records of type %i', async (type) => {
    const stream = zstdFrame(join(records), { isClosed: false });
    const packed = [stream.subarray(0, 51), stream.subarray(51)].map((piece) =>
      perf.record(type, type === 81 ? piece : padTo(machine.sized(8, piece), 8)),
    );
    const attrs = [perf.attr(), perf.attr({ config: ID.lock })];
    const trace = await readContent(perf.file(packed, { attrs }));
    expect(eventsOf(trace)).toMatchObject(events);
    expect(trace.notices).toEqual([]);
  });

  test('counter values and a call chain come before the raw data', async () => {
    const groupWithTimeAndIds = 8 | 1 | 4;
    const attrs = [
      perf.attr({
        sampleType: USUAL | SAMPLE.read | SAMPLE.callchain,
        readFormat: groupWithTimeAndIds,
      }),
    ];
    const middle = [machine.u64(2, 99, 5, 1, 6, 2), machine.u64(4, -128, 0xc100, -512, 0x4010)];
    const mmap = (file, time) =>
      perf.side(1, [machine.u32(6, 6), machine.u64(0x4000, 0x1000, 0), `${file}\0`], { time });
    const fork = perf.side(7, [machine.u32(7, 6, 7, 6), machine.u64(500)], { time: 500 });
    const sample = perf.sample(machine.switchRecord(7, 8), { middle });
    const file = perf.file([mmap('/bin/kiln', 100), fork, mmap('/bin/later', 600), sample], {
      attrs,
    });
    expect(eventsOf(await readContent(file))).toMatchObject([
      {
        slots: { next_pid: 8 },
        fields: { next_comm: 'task-8' },
        stack: [{ address: 0xc100n }, { address: 0x4010n, module: '/bin/kiln' }],
      },
    ]);
  });

  test('switch records and losses take their time and CPU from the trailer', async () => {
    const file = perf.file([
      perf.side(15, machine.u32(9, 10), { time: 100, cpu: 2, misc: (1 << 13) | (1 << 14) }),
      perf.side(2, machine.u64(1, 40), { time: 300, cpu: 2 }),
      perf.side(14, [], { time: 300, cpu: 2, tid: 10 }),
      perf.side(13, machine.u64(45)),
    ]);
    const trace = await readContent(file);
    expect(eventsOf(trace)).toMatchObject([
      {
        name: 'PERF_RECORD_SWITCH_CPU_WIDE',
        ns: 100n,
        cpu: 2,
        tid: 7,
        slots: { out: 1, preempt: 1, next_prev_tid: 10 },
      },
      { name: 'PERF_RECORD_SWITCH', ns: 300n, tid: 10, fields: { out: '0', preempt: '0' } },
    ]);
    expect(trace).toMatchObject({
      lost: 40,
      coverage: { gaps: [{ cpu: 2, fromNs: 0, toNs: 200, count: 40 }] },
    });
    expect(noticesOf(trace)).toEqual([expect.stringContaining('5 lost samples')]);
  });
});

const machine = new Machine();
const perf = new PerfWriter(machine);
const { u32, u64 } = machine;
const aSwitch = perf.sample(machine.switchRecord(7, 8));
const hintsOf = (trace) =>
  trace.taskHints.map(({ tid, pid, name }) => [tid, pid, trace.strings.get(name)]);

test('a new task has the name of its parent', async () => {
  const comm = perf.side(3, [u32(6, 6), 'kiln\0'], { time: 0 });
  const fork = perf.side(7, [u32(6, 6, 7, 6), u64(500)], { time: 500 });
  expect(hintsOf(await readContent(perf.file([fork, comm])))).toEqual([
    [6, 6, 'kiln'],
    [7, 6, 'kiln'],
  ]);
});

test('tids of a pid namespace never reach the trace', async () => {
  const trace = await readContent(
    perf.file([
      perf.side(3, [u32(1, 2), 'inside\0'], { time: 1 }),
      perf.side(3, [u32(8, 8), 'unseen\0'], { time: 2 }),
      perf.sample(machine.switchRecord(501, 8), { pid: 1, tid: 2 }),
      perf.sample(machine.switchRecord(8, 500), { pid: 0, tid: 0 }),
      perf.sample(machine.switchRecord(500, 8), { pid: 1, tid: 1 }),
    ]),
  );
  expect(eventsOf(trace).map(({ tid }) => tid)).toEqual([501, 8, 500]);
  expect(hintsOf(trace)).toEqual([
    [501, 500, 'inside'],
    [500, 500, ''],
  ]);
  expect(noticesOf(trace)).toEqual([expect.stringMatching(/^pid-namespace/)]);
});

test.each([
  ['cycles:ppp', 'cycles'],
  ['cpu_core/cycles/P', 'cycles'],
  ['cpu-clock/period=9/', 'cpu-clock'],
  ['cpu/event=0x3c,umask=1/u', 'cpu/event=0x3c,umask=1/'],
  ['', 'instructions'],
])('a counter recorded as "%s" is named %s', async (given, name) => {
  const attrs = [
    perf.attr({
      type: 0,
      config: 1,
      sampleType: SAMPLE.ip | SAMPLE.tid | SAMPLE.time | SAMPLE.period,
    }),
  ];
  const records = [
    perf.record(78, [u64(2, 1), padTo(`${given}\0`, 8)]),
    perf.record(9, [u64(0x4010), u32(6, 7), u64(9, 250)]),
  ];
  expect(eventsOf(await readContent(perf.pipe(records, { attrs })))).toMatchObject([
    { name, tid: 7, fields: { ip: '0x4010', period: '250' } },
  ]);
});

test.each([
  ['1 damaged record', perf.sample(machine.record(ID.switch, {}))],
  ['1 record whose id', perf.sample(machine.switchRecord(7, 8), { id: 99 })],
  ['1 record of a type', perf.record(200, u64(0))],
  ['1 block of hardware trace', join(perf.record(71, u64(24, 0, 0, 0, 0)), Buffer.alloc(24, 9))],
  ['throttled sampling 1 time', perf.side(5, u64(0, 0, 0))],
])('reading goes on, with a notice: %s', async (words, odd) => {
  const file = perf.file([aSwitch, odd, aSwitch], { attrs: [perf.attr(), perf.attr()] });
  for (const chunkBytes of [8, 4096]) {
    const trace = await readContent(file, { chunkBytes });
    expect(trace.events.count).toBe(2);
    expect(noticesOf(trace)).toEqual([expect.stringContaining(words)]);
  }
});

test('a record of size 0 costs only itself', async () => {
  const trace = await readContent(perf.file([aSwitch, u64(0), aSwitch]));
  expect(trace.events.count).toBe(2);
  expect(noticesOf(trace)).toEqual([expect.stringContaining('Skipped 8 bytes')]);
});

test('reading stops where no sound record follows a damaged one', async () => {
  const trace = await readContent(perf.file([aSwitch, u64(0, 0, 0)]));
  expect(trace.events.count).toBe(1);
  expect(noticesOf(trace)).toEqual([expect.stringContaining('damaged at byte')]);
});

test('a tracepoint that was only sampled gets a notice', async () => {
  const trace = await readContent(perf.file([aSwitch], { attrs: [perf.attr({ period: 100 })] }));
  expect(noticesOf(trace)).toEqual([expect.stringMatching(/^sampled-tracepoints.*sched_switch/)]);
});

test('a killed recording without tracepoints opens', async () => {
  const attrs = [perf.attr({ type: 1, config: 9 })];
  const trace = await readContent(perf.file([perf.side(14, [])], { attrs, isKilled: true }));
  expect(trace.events.count).toBe(1);
  expect(noticesOf(trace)).toEqual([expect.stringMatching(/^truncated.*killed/)]);
});

test('a --threads recording takes its events from the files beside it', async () => {
  const data = perf.file([perf.record(68, [])], { isFolder: true });
  const later = perf.sample(machine.switchRecord(8, 9), { time: 2000 });
  const trace = await readFiles({ 'p/data': data, 'p/data.0': later, 'p/data.1': aSwitch });
  expect(eventsOf(trace).map(({ fields }) => fields.next_pid)).toEqual(['8', '9']);
  await expect(readContent(data)).rejects.toThrow(/--threads.*whole folder/);
});

test('the first format is named and refused', async () => {
  await expect(readContent(padTo('PERFFILE', 104))).rejects.toThrow(/PERFFILE.*perf script/);
});

test("--off-cpu's totals do not stretch the trace", async () => {
  const total = perf.sample(machine.switchRecord(7, 8, 1), { time: 0xffffffff00000000n });
  const trace = await readContent(perf.file([aSwitch, total]));
  expect(trace).toMatchObject({ durationNs: 0, events: { count: 2 } });
  expect(noticesOf(trace)).toEqual([expect.stringContaining('--off-cpu wrote 1 total')]);
});

test.each([
  ['a list', [machine.u16(0, 2, 0, 2)], [1, 3]],
  ['a mask', [machine.u16(1, 1, 4), machine.u32(0b1001)], [1, 2]],
  ['a range', [machine.u16(2, 0, 1, 3)], [0]],
  ['any CPU', [machine.u16(0, 1, 0xffff)], []],
])('a CPU map that is %s tells the CPUs that were left out', async (_, map, cpus) => {
  const cpuCounts = perf.record(80, [u64(7), machine.u32(4, 4)]);
  const { coverage } = await readContent(
    perf.pipe([cpuCounts, perf.record(74, padTo(map, 8)), aSwitch]),
  );
  expect(coverage.gaps.map(({ cpu }) => cpu)).toEqual(cpus);
});

test('CPUs that were offline are not called left out', async () => {
  const records = [
    perf.record(80, [u64(7), machine.u32(4, 2)]),
    perf.record(74, machine.u16(2, 0, 0, 1)),
    aSwitch,
  ];
  expect((await readContent(perf.pipe(records))).coverage.gaps).toEqual([]);
});

test('an impossible CPU costs only its event', async () => {
  const damaged = perf.sample(machine.switchRecord(7, 8, 1), { cpu: 65537 });
  const trace = await readContent(perf.file([aSwitch, damaged, aSwitch]));
  expect(trace).toMatchObject({
    events: { count: 2 },
    cpuCount: 1,
    notices: [{ kind: 'skipped-records' }],
  });
});
