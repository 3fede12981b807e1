import { describe, expect, test } from 'vitest';
import { Context } from '../../../src/base/event-context';
import { UNKNOWN_CPU, UNKNOWN_TID } from '../../../src/trace/trace';
import { readContent, stackOf } from '../../support/read';
import { eventsOf, fieldsOf, ftraceLine, hintsOf, noticeOf, perfLine, SWITCH } from './support';

const firstEvent = async (text) => eventsOf(await readContent(text))[0];

describe('headings', () => {
  const plain = { name: 'sched_switch', ns: 81_000_250_000n, cpu: 2, tid: 71 };
  test.each([
    ['kiln-71 [002] d..2. 81.000250: sched_switch:', { context: Context.Task }],
    ['kiln-71 [002] 81.000250: sched_switch:', { context: Context.Unknown }],
    ['kiln-71 (   70) [002] d.h3 81.000250: sched_switch:', { context: Context.HardIrq }],
    ['kiln-71 (-----) [002] ..s1 81.000250: sched_switch:', { context: Context.SoftIrq }],
    ['kiln-71 [002] dNLH2.1 81.000250: sched_switch:', { context: Context.HardIrq }],
    ['kiln-71 [002] d.Z2. 81.000250: sched_switch:', { context: Context.Nmi }],
    ['kiln-71 [002] d..2. 18446744073709551615: sched_switch:', { ns: 2n ** 64n - 1n }],
    ['kiln-71 [002]81000250113: sched_switch:', { ns: 81_000_250_113n }],
    ['kiln-71 2d..2. 250us+: sched_switch:', { ns: 250_000n }],
    ['kiln-71 12d..2. 81000250us : sched_switch:', { cpu: 12 }],
    ['[  90.123456] kiln-71 2d..2. 81000250us!: sched_switch:', {}],
    ['kiln-71 [002] 81.000250: (+12)    sched_switch:', {}],
    ['a-1 [000] 1.5: -71 [002] 81.000250: sched_switch:', {}],
    ['#1 worker-71 [002] 81.000250: sched_switch:', {}],
    ['kiln 71 [002] 81.000250: sched:sched_switch:', { context: Context.Unknown }],
    ['kiln 70/71 [002] 81.000250113: 1 sched:sched_switch:', { ns: 81_000_250_113n }],
    ['kiln 71 [002] K 81.000250: sched:sched_switch/call-graph=no/:', {}],
    ['kiln 71 [002] 81.000250: sched:sched_switch:k:', {}],
    ['    kiln    71   2    81.000250: sched:sched_switch:', {}],
    ['Pool 3    71    81.000250: sched:sched_switch:', { cpu: UNKNOWN_CPU }],
    ['kiln 71 [-01] 81.000250: sched:sched_switch:', { cpu: UNKNOWN_CPU }],
    [':-1 -1 [002] 81.000250: sched:sched_switch:', { tid: UNKNOWN_TID }],
    ['[002]    81.000250: sched:sched_switch:', { tid: UNKNOWN_TID }],
  ])('%s', async (heading, differences) => {
    expect(await firstEvent(`${heading} ${SWITCH}\n`)).toMatchObject({ ...plain, ...differences });
  });

  test.each([
    ['probe_a:             kiln-71    [002]', [[71, -1, 'kiln']]],
    ['probe_a:        A: commit-71    [002]', [[71, -1, 'A: commit']]],
    ['       A: commit-71    [002]', [[71, -1, 'A: commit']]],
    ['<...>-71 (   70) [002]', [[71, 70, '']]],
    ['<71>-71 (-----) [002]', []],
    ['<idle>-0 [002]', []],
    [':71 71 [002]', []],
  ])('%s describes its task as %j', async (columns, hints) => {
    expect(hintsOf(await readContent(`${columns} 81.000250: cpu_idle: state=1\n`))).toEqual(hints);
  });

  test.each([
    ['cycles:u', 'cycles'],
    ['cycles:ppp', 'cycles'],
    ['cpu-clock/period=9/', 'cpu-clock'],
    ['cpu_core/cycles/P', 'cycles'],
    ['cpu/event=0x3c/u', 'cpu/event=0x3c/'],
    ['probe:keep', 'keep'],
    ['9p:9p_client_req', '9p_client_req'],
  ])("perf's %s is %s", async (printed, name) => {
    expect(await firstEvent(perfLine(`1000 ${printed}:`))).toMatchObject({ name });
  });
});

describe('bodies', () => {
  const wake = { comm: 'loom', pid: 72, prio: 120, target_cpu: 3 };
  const futex = { uaddr: 0x7ffe0babe8fcn, op: 137, val: 16 };
  test.each([
    ['sched_wakeup: comm=loom pid=72 prio=120 success=0 target_cpu=003', { ...wake, success: 0 }],
    ['sched_wakeup: comm=loom pid=72 prio=120 boost=1 target_cpu=003', wake],
    ['sched_wakeup: loom:72 [120] success=1 CPU:003', { ...wake, success: 1 }],
    ['sched_wakeup: loom:72 [120]<CANT FIND FIELD success> CPU:003', wake],
    ['sched_wakeup: a:1 [2] CPU:3:72 [120] CPU:003', { ...wake, comm: 'a:1 [2] CPU:3' }],
    ['sched_waking: comm= pid=72 prio=120 target_cpu=003', { ...wake, comm: '' }],
    ['sched_process_exit: comm=x pid=1 prio=2 pid=9 prio=-1', { comm: 'x pid=1 prio=2', pid: 9 }],
    ['task_rename: oldcomm=a newcomm=b c oom_score_adj=0', { newcomm: 'b c' }],
    [
      'contention_begin: 00000000750d2e9c (flags=SPIN|MUTEX)',
      { lock_addr: 0x750d2e9cn, flags: 33 },
    ],
    ['contention_begin: 0xc1234560 (flags=)', { lock_addr: 0xc1234560n, flags: 0 }],
    ['contention_begin: 0x10 (flags=RT|0x40)', { lock_addr: 16n, flags: 72 }],
    ['contention_end: 0xffff8a2f02c71c28 (ret=-4)', { lock_addr: 0xffff8a2f02c71c28n, ret: -4 }],
    [
      'sys_futex(uaddr: 7ffe0babe8fc, op: 89, val: 10, utime: 0, uaddr2: 0, val3: ff)',
      { ...futex, utime: 0n },
    ],
    [
      'sys_enter_futex: __syscall_nr=202 uaddr=0x7ffe0babe8fc op=0x89 val=0x10 utime=0x0',
      { ...futex, utime: 0n },
    ],
    ['sys_futex -> 0xffffffffffffff92', { ret: -110 }],
    ['sys_exit_futex: __syscall_nr=202 ret=-110', { ret: -110 }],
    ['softirq_entry: vec=1 [action=TIMER]', { vec: 1 }],
    ['irq_handler_entry: irq=24 name=PCIe PME', { irq: 24, name: 'PCIe PME' }],
    ['ipi_entry: (Rescheduling interrupts)', { reason: 'Rescheduling interrupts' }],
    ['local_timer_entry: vector=236', {}],
    ['tracing_mark_write: B|7|draw: sched_switch: x', { buf: 'B|7|draw: sched_switch: x' }],
    ['0: B|7|draw', { buf: 'B|7|draw' }],
    ['print: tracing_mark_write: go: now', { buf: 'go: now' }],
    ['print: ip=0xffffffff811c buf=go', { buf: 'go' }],
    ['mutex_owner: (__mutex_lock+0x0/0x7a0) lock=0x10 word=0x21', { lock: 16n, word: 33n }],
    [
      'lock_owner: (lock.contention_begin) lock=0x10 flags=32 mutex=0x21 rwsem=0x0',
      { lock: 16n, flags: 32, mutex: 33n, rwsem: 0n },
    ],
  ])('%s', async (event, slots) => {
    expect((await firstEvent(ftraceLine(event))).slots).toEqual(slots);
  });

  test.each([
    ['D|K', 'D|K'],
    ['1026', 1026],
    ['0x100', 256],
  ])('prev_state=%s', async (printed, state) => {
    const line = ftraceLine(`sched_switch: ${SWITCH.replace('=S ', `=${printed} `)}`);
    expect((await firstEvent(line)).slots.prev_state).toBe(state);
  });

  test.each([
    [
      'sched_stat_runtime: comm=x pid=1 prio=2 pid=9 runtime=77 [ns]',
      'sched_stat_runtime',
      { comm: 'x pid=1 prio=2', pid: '9', runtime: '77 [ns]' },
    ],
    [
      'sched_wakeup: pong:1 [120] S:9 [98] CPU:003',
      'sched_wakeup',
      { comm: 'pong:1 [120] S', pid: '9', prio: '98', target_cpu: '003' },
    ],
    ['softirq_exit: vec=1 [action=TIMER]', 'softirq_exit', { vec: '1', action: 'TIMER' }],
    ['sys_close(fd: 3, x: 0xa)', 'sys_enter_close', { fd: '3', x: '0xa' }],
    ['sys_sync()', 'sys_enter_sync', {}],
    ['sys_close -> 0x0', 'sys_exit_close', { ret: '0x0' }],
    ['vfs_read <-ksys_read', 'function', { ip: 'vfs_read', parent_ip: 'ksys_read' }],
    ['vat_fill [vat]: level 3', 'vat_fill', { text: 'level 3' }],
    ['block_rq_issue: 8,0 W 4096 () 12 + 8', 'block_rq_issue', { text: '8,0 W 4096 () 12 + 8' }],
  ])('the fields of %s', async (event, name, fields) => {
    const trace = await readContent(ftraceLine(event));
    expect(eventsOf(trace)[0].name).toBe(name);
    expect(fieldsOf(trace, 0)).toEqual(fields);
  });

  test('a sample says where it was taken', async () => {
    const trace = await readContent(
      perfLine('99 cycles:  4005d6 f(int) (x)+0x6 (/bin/a (deleted))'),
    );
    expect(fieldsOf(trace, 0)).toEqual({
      ip: '4005d6',
      symbol: 'f(int) (x)+0x6',
      module: '/bin/a (deleted)',
    });
  });
});

describe('stacks from the kernel', () => {
  test('kernel and user frames join, and are no events', async () => {
    const trace = await readContent(
      ftraceLine(`sched_switch: ${SWITCH}`) +
        ftraceLine('<stack trace>') +
        ' => __schedule+0x3d2/0xb00\n => vat_fill [vat] <ffffffffc0001000>\n' +
        ftraceLine('<user stack trace>') +
        ' =>  <00007f0000001000>\n' +
        ftraceLine('cpu_idle: state=1'),
    );
    expect([trace.events.count, trace.notices, stackOf(trace, 1)]).toEqual([2, [], []]);
    expect(stackOf(trace, 0)).toEqual([
      { symbol: '__schedule+0x3d2' },
      { symbol: 'vat_fill', module: 'vat', address: 0xffffffffc0001000n },
      { address: 0x7f0000001000n },
    ]);
  });

  test('a stack whose event was overwritten is counted', async () => {
    const text = `${ftraceLine('<stack trace>')} => schedule\n${ftraceLine('cpu_idle: state=1')}`;
    expect(noticeOf(await readContent(text), 'skipped-lines')).toMatch(/^2 lines/);
  });
});

describe('losses', () => {
  const around = (marker, line) =>
    line('a:b: c', '81.000100') + marker + line('a:b: c', '81.000300');
  test.each([
    ['CPU:2 [LOST 9 EVENTS]\n', ftraceLine, 9],
    ['CPU:2 [LOST EVENTS]\n', ftraceLine, null],
    ['probe_a: CPU:2 [9 EVENTS DROPPED]\n', ftraceLine, 9],
    ['CPU:2 [EVENTS DROPPED]\n', ftraceLine, null],
    [perfLine('PERF_RECORD_LOST lost 9') + perfLine('PERF_RECORD_LOST_SAMPLES 9'), perfLine, 9],
  ])('%s', async (marker, line, count) => {
    const trace = await readContent(around(marker, line));
    expect(trace).toMatchObject({ lost: count ?? 0, notices: [], events: { count: 2 } });
    expect(trace.coverage.gaps).toMatchObject([{ cpu: 2, fromNs: 0, toNs: 200_000, count }]);
  });
});

describe('a recording of some tasks only', () => {
  test.each([
    ['# cmdline : /usr/bin/perf record -e sched:sched_switch -p 71\n', true],
    ['# event : name = sched:sched_switch, , inherit = 1, enable_on_exec = 1\n', true],
    ['# cmdline : /usr/bin/perf record -a -- make -p 71\n', undefined],
  ])('%s', async (header, perTask) => {
    const trace = await readContent(header + perfLine(`sched:sched_switch: ${SWITCH}`));
    expect(trace.coverage.perTask).toBe(perTask ?? false);
  });
});

describe('babeltrace', () => {
  const line = (time, event = 'tick: { cpu_id = 2 }, { }') => `[${time}] (+0.1) orchard ${event}\n`;

  test('the time of day runs on past midnight', async () => {
    const times = ['23:59:59.999999999', '00:00:00.000000001', '13:00:00.0', '00:00:01.0'];
    const events = eventsOf(await readContent(times.map((time) => line(time)).join('')));
    expect(events.map(({ ns }) => ns)).toEqual([
      86_399_999_999_999n,
      86_400_000_000_001n,
      133_200_000_000_000n,
      172_801_000_000_000n,
    ]);
  });

  test('a date is taken as UTC', async () => {
    const { ns } = await firstEvent(line('2024-11-07 17:20:00.123463912'));
    expect(ns).toBe(1_731_000_000_123_463_912n);
  });

  test('names may hold its own syntax, and an enumeration gives its number', async () => {
    const payload =
      String.raw`prev_comm = "a\", b = }\\", prev_tid = 71, prev_prio = -51, ` +
      'prev_state = ( "TASK_DEAD" : container = 128 ), next_comm = "", next_tid = 0, next_prio = 20';
    const event = `sched_switch: { cpu_id = 2 }, { tid = 71, ns = [ [0] = 1, [1] = 2 ] }, { ${payload} }`;
    const trace = await readContent(`[81.000250113] ${event}\n`);
    expect(eventsOf(trace)[0]).toMatchObject({
      cpu: 2,
      tid: 71,
      slots: { prev_comm: 'a", b = }\\', prev_prio: -51, prev_state: 128, next_comm: '' },
    });
    expect(fieldsOf(trace, 0)).toMatchObject({ 'context.ns': '[ [0] = 1, [1] = 2 ]' });
  });

  test('a decimal address keeps all 64 bits', async () => {
    const event = 'syscall_entry_futex: { cpu_id = 2 }, { uaddr = 18446744073709551612, op = 128 }';
    expect((await firstEvent(line('1.0', event))).slots).toEqual({
      uaddr: 2n ** 64n - 4n,
      op: 128,
    });
  });

  test("perf's CTF has the kernel's fields and is not LTTng's", async () => {
    const common = 'perf_tid = 71, perf_pid = 70, perf_cpu = 3, common_flags = 9, common_pid = 71';
    const event = `sched:sched_waking: { cpu_id = 0 }, { ${common}, comm = "loom", pid = 72 }`;
    const trace = await readContent(line('1.0', event));
    expect(trace.facts.lttng).toBeUndefined();
    expect(eventsOf(trace)).toMatchObject([
      { name: 'sched_waking', cpu: 3, tid: 71, context: Context.HardIrq, slots: { pid: 72 } },
    ]);
  });

  test('its warnings count as losses, also in the middle of a line', async () => {
    const warning = 'WARNING: Tracer discarded 993 events between [1.0] and [2.0] in trace "a".\n';
    const trace = await readContent(line('1.0') + warning + line('2.0').slice(0, 38) + warning);
    expect(trace).toMatchObject({ lost: 1986, events: { count: 1 } });
    expect(noticeOf(trace, 'skipped-lines')).toMatch(/^1 line/);
  });
});
