import { describe, expect, test } from 'vitest';
import { readContent } from '../../support/read';
import { eventsOf, noticeOf, recordedText, summaryOf } from './support';

const figures = async (text) => {
  const { events, durationNs, threads, locks } = summaryOf(await readContent(text));
  const times = Object.fromEntries(threads.map(({ tid, stateNs }) => [tid, stateNs]));
  return { events, durationNs, times, lockCount: locks.length };
};

describe('perf script', async () => {
  const recorded = await recordedText('perf-lock-stacks-6.12/script-ns');
  const lines = recorded.split('\n').filter((line) => /\[\d{3}\]/.test(line));
  const clean = `${lines.slice(0, 1500).join('\n')}\n`;
  const expected = await figures(clean);
  const withIds = (change) => clean.replace(/ +(\d+) (?=\[\d{3}\])/g, (_, tid) => change(+tid));
  const withTimes = (digits, isDelta) => {
    let since;
    return clean.replace(/(\d+)\.(\d{9}):/g, (_, seconds, fraction) => {
      const ns = BigInt(seconds + fraction);
      const shown = String(BigInt.asUintN(64, ns - (since ?? ns))).padStart(10, '0');
      if (isDelta || since === undefined) since = ns;
      return `${shown.slice(0, -9)}.${shown.slice(-9).slice(0, digits)}:`;
    });
  };

  test.each(
    Object.entries({
      '-F -tid': withIds(() => ' '),
      '-F -tid,+pid': withIds((tid) => ` ${tid - (tid % 4)} `),
      '-F +tod': clean.replace(/\[\d{3}\] /g, '$&2026-12-30 00:08:59.120000123 '),
      '--reltime': withTimes(9, false),
      '--deltatime --ns': withTimes(9, true),
    }),
  )('%s changes no figure', async (_, text) => {
    expect(await figures(text)).toEqual(expected);
  });

  test('-F -tid,-cpu takes no CPU from a name such as "reader [2]"', async () => {
    const text = clean.replace(/ +\d+ \[\d{3}\]/g, '');
    expect(await readContent(text)).toMatchObject({ cpuCount: 0, events: { count: 1500 } });
  });

  test("a container's ids give way to the global ones", async () => {
    const text = withIds((tid) => ` ${Math.max(0, tid - 320)} `);
    expect(await figures(text)).toEqual(expected);
    expect(noticeOf(await readContent(text), 'pid-namespace')).toBeDefined();
    expect(noticeOf(await readContent(clean), 'pid-namespace')).toBeUndefined();
  });

  test.each([
    [/--deltatime.*microsecond/, withTimes(6, true)],
    [/without the names of its events/, clean.replace(/ \w+:\w+:/g, '')],
    [
      /add "trace" to the -F option/,
      clean.replace(/(sched:\w+:).*|.*lock:.*/g, '$1').replace(/.*(syscalls|stat_).*/g, ''),
    ],
    [/columns are missing/, clean.replace(/^.*\[\d{3}\] +/gm, '')],
  ])('is refused with %s', async (message, text) => {
    await expect(readContent(text)).rejects.toThrow(message);
  });
});

describe('babeltrace2', () => {
  const packet = '{ cpu_id = 2 }';
  const payload = '{ comm = "loom", tid = 72, prio = 20, target_cpu = 1 }';
  const scoped = `stream.packet.context = ${packet}, event.fields = ${payload}`;
  const time = '17:20:06.443314474';
  const named = `timestamp = ${time}, delta = +?.?????????`;

  test.each([
    ['--names=all', `${named}, trace:hostname = demo, name = sched_waking, ${scoped}`, 'demo'],
    [
      '--names=all --fields=all',
      `${named}, trace = demo, , trace:hostname = demo, trace:domain = kernel, name = sched_waking, ${scoped}`,
      'demo',
    ],
    ['--names=header,payload', `${named}, name = sched_waking, { 2 }, ${payload}`, undefined],
    ['--names=scope,context,payload', `[${time}] demo sched_waking: ${scoped}`, 'demo'],
    ['--names=payload', `[${time}] demo sched_waking: { 2 }, { 9, "a = b" }, ${payload}`, 'demo'],
    ['--fields=all', `[${time}] demodemo:kernel sched_waking: ${packet}, ${payload}`, undefined],
    ['--fields=trace', `[${time}] demosched_waking: ${packet}, ${payload}`, undefined],
  ])('%s', async (_, line, host) => {
    const trace = await readContent(`${line}\n`);
    const plain = await readContent(`[${time}] demo sched_waking: ${packet}, ${payload}\n`);
    expect(eventsOf(trace)).toEqual(eventsOf(plain));
    expect(trace.facts.host).toBe(host);
  });

  test('--names=none is refused with the cause', async () => {
    const line = `[${time}] demo sched_waking: { 2 }, { "loom", 72, 20, 1 }\n`;
    await expect(readContent(line)).rejects.toThrow(/without the names of their fields/);
  });
});
