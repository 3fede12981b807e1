import { afterEach, expect, test, vi } from 'vitest';
import { counters } from '../../src/cli/commands/counters';
import { fakeMachine } from '../models/counters/fake-machine';

afterEach(() => vi.unstubAllEnvs());

const GROUP = '{cycles,branches,branch-misses,cache-references,cache-misses}';

async function printed(options) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await counters({
      cpu: 'skylake',
      events: [GROUP, 'cs'],
      smt: true,
      watchdog: true,
      ...options,
    });
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

test('the table has the reason, and the plan has commands', async () => {
  const text = await printed({ regroup: true });
  expect(text).toMatch(/^cycles +not counted +0\.00% +The watchdog holds fixed1/m);
  expect(text).toContain('2 runs at 100% (the fewest possible):');
  expect(text).toContain('  perf stat -e cache-misses -- ./program\n');
});

test('JSON has the events of every -e, and a plan only when asked', async () => {
  const result = JSON.parse(await printed({ json: true, watchdog: false }));
  expect(result.events.map(({ running }) => running)).toEqual([1, 1, 1, 1, 1, 1]);
  expect(result.plan).toBeUndefined();
});

const ICE_LAKE = 'processor: 0\ncpu family: 6\nmodel: 106\nflags: fpu arch_perfmon';
const PMUS = 'sys/bus/event_source/devices';

test.each([
  [
    {
      [`${PMUS}/cpu/events/slots`]: '',
      'proc/sys/kernel/nmi_watchdog': 1,
      'sys/devices/system/cpu/smt/active': 1,
    },
    { cpu: 'icelakex', smt: true, watchdog: true },
    /^The event counts 100%/,
  ],
  [
    { [`${PMUS}/cpu/type`]: 4, 'proc/cpuinfo': `${ICE_LAKE} hypervisor` },
    { guest: true, watchdog: false },
    /^Assuming that this guest has 8 general and 3 fixed counters/,
  ],
  [{ [`${PMUS}/software/type`]: 1 }, { counters: { general: 0 } }, /^This machine has no PMU/],
])('with no --cpu, this machine is read: %j', async (files, machine, verdict) => {
  const variables = fakeMachine({ 'proc/cpuinfo': ICE_LAKE, ...files });
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  const unset = { cpu: undefined, smt: undefined, watchdog: undefined };
  const result = JSON.parse(await printed({ ...unset, events: ['cycles'], json: true }));
  expect(result).toMatchObject({ machine, verdict: expect.stringMatching(verdict) });
});

test('metrics beside -e are part of the answer and of the plan', async () => {
  const text = await printed({ events: ['perf stat -M TopdownL1 -e branches ./a'], regroup: true });
  expect(text).toMatch(/^tma_retiring +apart/m);
  expect(text).not.toContain('every event counts 100.00%');
});
