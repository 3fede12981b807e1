import { describe, expect, test } from 'vitest';
import { absorb } from '../../../../src/engine/areas/stat';
import { planOf, predict, scenario, shares } from '../stat-support';

const raw = (count, terms = '') =>
  Array.from({ length: count }, (_, at) => `armv8_pmuv3_0/event=${at + 1}${terms}/`).join();

describe('Arm', () => {
  test('cycles has a counter of its own, beside six', async () => {
    expect(await shares(`cycles,${raw(6)}`, 'neoverse-n1', { watchdog: false })).toEqual(
      Array(7).fill(1),
    );
    expect((await shares(`{${raw(7)}}`, 'neoverse-n1')).at(-1)).toBe('refused');
  });

  test.each([
    ['neoverse-n1', 0.75],
    ['neoverse-v1', 0.75],
    ['neoverse-n2', 1],
    ['neoverse-v2', 1],
  ])('on %s, four 64-bit events count %d each', async (cpu, share) => {
    expect(await shares(raw(4, ',long'), cpu)).toEqual(Array(4).fill(share));
  });
});

describe('a guest', () => {
  const described = async (text) => (await absorb(scenario('cycles'), ['cpu'], text)).scenario;
  const guest = (flags) => `cpu family: 6\nmodel: 106\nflags: fpu hypervisor ${flags}`;

  test.each([
    [guest(''), /^This machine has no PMU: the event is not supported/],
    [guest('arch_perfmon'), /^Assuming that this guest has 8 general and 4 fixed counters/],
    ['cpu family: 25\nmodel: 1\nflags: fpu hypervisor', /^Assuming that this guest has 4 counters/],
    [
      '[0.1] Performance Events: unsupported p6 CPU model 85 no PMU driver, software events only.',
      /no PMU/,
    ],
  ])('%j', async (text, verdict) => {
    const { events, cpu, ...settings } = await described(text);
    expect((await predict(events, cpu, settings)).verdict).toMatch(verdict);
  });

  test.each([
    [
      `${guest('arch_perfmon')}\n[0.1] ... generic registers:      4\r\n[0.1] ... fixed-purpose events:   3`,
      { general: 4, fixed: 3 },
    ],
    [
      'hw perfevents: enabled with armv8_pmuv3_0 PMU driver, 3 counters available',
      { general: 2, fixed: 1 },
    ],
  ])('dmesg tells its counters: %j', async (text, counters) => {
    expect((await described(text)).counters).toEqual(counters);
  });

  test('its counters bound the answer, and the plan says what it assumes', async () => {
    const known = { guest: true, watchdog: false, counters: { general: 2, fixed: 0 } };
    expect(await shares('r1,r2,r3,r4', 'skylake', known)).toEqual([0.5, 0.5, 0.5, 0.5]);
    expect((await planOf('cycles', 'skylake', known)).assumptions).toEqual([]);
    expect((await planOf('cycles', 'skylake', { guest: true })).assumptions).toHaveLength(1);
  });
});

test('the verdict and the plan cover both halves of a hybrid', async () => {
  const list = 'r1,r2,r3,r4,r5,r6,r7'.replace(/r(\d)/g, 'r$1c4');
  expect((await predict(list, 'alderlake')).verdict).toMatch(
    /P-cores.*count 100%.*E-cores.*multiplexed, down to 85.71%/,
  );
  expect((await planOf(list, 'alderlake')).runs).toHaveLength(2);
});
