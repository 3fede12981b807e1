import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Context } from '../../../src/base/event-context';
import { fixturePath, readContent, readPaths, samplePath, stackOf } from '../../support/read';
import { caseText, eventsOf, expectedOf, expectedTasks, fieldsOf, hintsOf } from './support';
import { readRecorded, summaryOf, tasksOf } from './support';

const without = (object, ...keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)));

describe.each(fs.readdirSync(fixturePath('cases')))('case %s', (name) => {
  const expected = JSON.parse(fs.readFileSync(fixturePath(`cases/${name}/expected.json`), 'utf8'));

  test('gives the expected totals and names', async () => {
    const trace = await readContent(caseText(name));
    const summary = summaryOf(trace);
    expect(summary.events).toBe(expected.events ?? summary.events);
    expect(summary.byName).toMatchObject(expected.byName);
    expect(tasksOf(summary)).toEqual(expectedTasks(expected));
    const comms = Object.fromEntries(summary.threads.map(({ tid, comm }) => [tid, comm]));
    expect(comms).toMatchObject(expected.comms ?? {});
    const kinds = name === 'ftrace-integer-clock' ? ['clock-unit'] : [];
    expect(trace.notices.map(({ kind }) => kind)).toEqual(kinds);
  });

  test('is the same in chunks of any size', async () => {
    const whole = eventsOf(await readContent(caseText(name)));
    for (const chunkBytes of [1, 7, 151]) {
      expect(eventsOf(await readContent(caseText(name), { chunkBytes }))).toEqual(whole);
    }
  });
});

describe('recordings', () => {
  test.each([
    ['ftrace-overrun-6.12', 'trace', 'expected-text', 'ftrace text'],
    ['ftrace-overrun-6.12', 'report-R', 'expected', 'trace-cmd report'],
    ['ftrace-pipe-lost-6.12', 'trace_pipe', 'expected', 'ftrace text'],
    ['perf-lock-stacks-6.12', 'script-ns', 'expected', 'perf script text'],
    ['owner-kprobe-6.12', 'script-ns', 'expected', 'perf script text'],
  ])('%s/%s gives the reference figures', async (folder, file, figures, format) => {
    const trace = await readRecorded(`${folder}/${file}`, { chunkBytes: 1000 });
    const expected = expectedOf(`${folder}/${figures}`);
    const { events, lost, byName, durationNs } = expected;
    const summary = summaryOf(trace);
    expect(summary).toMatchObject({ format, events, lost, byName, durationNs });
    expect(tasksOf(summary)).toEqual(expectedTasks(expected));
    expect(trace.notices).toEqual([]);
  });

  test('babeltrace text gives the reference figures', async () => {
    const trace = await readRecorded('lttng-context-lost-6.1/babeltrace', { chunkBytes: 1000 });
    const expected = expectedOf('lttng-context-lost-6.1/expected');
    const { events, byName, durationNs } = expected;
    const summary = summaryOf(trace);
    expect(summary).toMatchObject({ format: 'babeltrace text', events, byName, durationNs });
    expect(tasksOf(summary)).toEqual(expectedTasks(expected));
    expect(trace.facts).toEqual({ lttng: {}, host: 'demo' });
    expect(hintsOf(trace)).toContainEqual([161, 150, 'Client manageme']);
  });

  test('switch records are events, with their direction and the other task', async () => {
    const trace = await readRecorded('perf-switch-events-6.12/script-ns');
    expect(trace.events.count).toBe(expectedOf('perf-switch-events-6.12/expected').events);
    expect(eventsOf(trace).slice(0, 2)).toMatchObject([
      { tid: 0, cpu: 3, slots: { out: 1, preempt: 1, next_prev_tid: 19 } },
      { tid: 19, cpu: 3, slots: { out: 0, preempt: 0, next_prev_tid: 0 } },
    ]);
  });

  test('a wrapped buffer marks the CPUs that the kernel names', async () => {
    const {
      coverage: { gaps },
    } = await readRecorded('ftrace-overrun-6.12/trace');
    expect(gaps.map(({ cpu, fromNs, count }) => [cpu, fromNs, count])).toEqual([
      [2, 0, null],
      [0, 0, null],
      [3, 0, null],
    ]);
  });

  test("perf's header and task records name the machine and the processes", async () => {
    const trace = await readRecorded('perf-sched-6.12/script-header-pid-start');
    expect(trace.facts).toEqual({
      host: 'demo',
      arch: 'x86_64',
      kernel: '6.12.122+deb12-amd64',
      cpuCount: 4,
    });
    expect(trace.baseNs).toBe(10_545_158_000n);
    expect(hintsOf(trace)).toContainEqual([2, 2, 'kthreadd']);
    expect(hintsOf(trace)).toContainEqual([201, 195, 'tick [003] 1.5:']);
    expect(trace.notices).toEqual([]);
  });
});

describe('text against the binary file that it was printed from', () => {
  const comparable = (trace, count, ...ignored) =>
    eventsOf(trace)
      .slice(0, count)
      .map(({ name, ns, cpu, slots }) => ({ name, ns, cpu, ...without(slots, ...ignored) }));

  test('perf script fills the same slots, futex calls included', async () => {
    const binary = await readPaths([samplePath('perf-futex-6.12.perf.data.xz')]);
    const text = await readRecorded('perf-futex-6.12/script-ns');
    expect(comparable(text, Infinity, 'prev_state')).toEqual(
      comparable(binary, Infinity, 'prev_state'),
    );
    const states = (trace) => summaryOf(trace).threads.map((thread) => thread.switchOutStates);
    expect(states(text)).toEqual(states(binary));

    // The plugin prints the operation by name, and the value only where it is used.
    const plugin = await readRecorded('perf-futex-6.12/script-plugin-start');
    const calls = (trace) => eventsOf(trace).filter(({ name }) => name === 'sys_enter_futex');
    const printed = calls(plugin).map(({ slots }) => ({ slots }));
    expect(printed.length).toBeGreaterThan(100);
    expect(calls(binary).slice(0, printed.length)).toMatchObject(printed);
  });

  test('trace-cmd report -R fills the same slots, owner words included', async () => {
    const binary = await readPaths([samplePath('owner-eprobe-6.12.trace.dat.xz')]);
    const text = await readRecorded('owner-eprobe-6.12/report-R-start');
    expect(comparable(text, 1500)).toEqual(comparable(binary, 1500));
  });
});

describe('one run in several layouts', () => {
  const layout = (name) => readRecorded(`ftrace-6.12/${name}-start`, { chunkBytes: 333 });
  // Layouts differ in their letters, in rounding, and in whether addresses are hashed.
  const comparable = (events) =>
    events.map(({ name, cpu, tid, slots }) => ({
      name,
      cpu,
      tid,
      ...without(slots, 'prev_state', 'lock_addr'),
    }));

  test.each([
    ['trace-noirq', false],
    ['trace-tgid', true],
    ['trace-nohash', true],
    ['trace-latency', true],
    ['report', false],
    ['report-t', false],
    ['report-l', true],
    ['report-R', false],
  ])('%s has the events of the plain trace file', async (name, hasFlags) => {
    const plain = eventsOf(await layout('trace'));
    const trace = await layout(name);
    const events = eventsOf(trace);
    expect(events).toHaveLength(2000);
    expect(comparable(events)).toEqual(comparable(plain));
    expect(events.map(({ context }) => context)).toEqual(
      plain.map(({ context }) => (hasFlags ? context : Context.Unknown)),
    );
    const drift = events.map(({ ns }, i) => ns - events[0].ns - (plain[i].ns - plain[0].ns));
    expect(drift.filter((ns) => ns < -1000n || ns > 1000n)).toEqual([]);
    expect(trace.facts.pluginStates ?? false).toBe(/^report(-[tl])?$/.test(name));
    expect(trace.facts.cpuCount).toBe(4);
  });

  test('names that look like syntax come out whole, and cut names are not used', async () => {
    const names = hintsOf(await layout('report')).map(([, , name]) => name);
    const traps = ['tick [003] 1.5:', 'pong:1 [120] S', 'x pid=1 prio=2', 'ping ==> pong'];
    expect(names).toEqual(expect.arrayContaining([...traps, 'données-é']));
    const shortNames = hintsOf(await layout('trace-latency')).map(([, , name]) => name);
    expect(shortNames).toContain('spawner');
    expect(names).toEqual(expect.arrayContaining(shortNames));
  });

  test("trace-cmd 3.3.1's raw flags give the contexts that its letters do", async () => {
    const contexts = async (name) =>
      eventsOf(await readRecorded(`tracecmd33-6.12/${name}-start`)).map(({ context }) => context);
    const raw = await contexts('report-R');
    expect(raw.slice(0, 3)).toEqual([Context.SoftIrq, Context.HardIrq, Context.Task]);
    expect(raw).toEqual(await contexts('report-t'));
  });
});

describe('stacks', () => {
  test("perf's call chains belong to the event above them", async () => {
    const trace = await readRecorded('perf-lock-stacks-6.12/script-ns');
    const stack = stackOf(trace, 0);
    expect(fieldsOf(trace, 0)).toMatchObject({ comm: 'migration/0' });
    expect(stack[0]).toEqual({
      address: 0xffffffffa811c1d3n,
      symbol: 'try_to_wake_up+0x343',
      module: '[kernel.kallsyms]',
    });
    expect(stack[10]).toEqual({ address: 0x14707cn, module: '/usr/bin/perf' });
  });

  test.each(['report', 'report-l'])('in %s each event has its own stack', async (name) => {
    const trace = await readRecorded(`tracecmd-v7-6.12/${name}-start`);
    expect(trace.events.count).toBe(2200);
    expect(trace.notices).toEqual([]);
    // The innermost frame is the tracepoint's own handler, also where an interrupt came between.
    const handlers = new Set(
      eventsOf(trace).map(
        (event, row) => `${event.name} ${stackOf(trace, trace.order[row])[0].symbol}`,
      ),
    );
    const events = [...handlers].map((pair) => pair.split(' ')[0]);
    expect(events).toEqual([...new Set(events)]);
    expect(handlers).toContain('contention_begin trace_event_raw_event_contention_begin');
  });

  test('raw stacks have the addresses of the printed ones', async () => {
    const addresses = async (name) =>
      stackOf(await readRecorded(`tracecmd-v7-6.12/${name}-start`), 0).map((f) => f.address);
    const raw = await addresses('report-R');
    expect(raw).toHaveLength(6);
    expect(raw).toEqual(await addresses('report'));
  });
});
