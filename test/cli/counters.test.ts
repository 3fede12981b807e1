import { expect, test, vi } from 'vitest';
import { counters } from '../../src/cli/commands/counters';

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

test('the CPU must be given', async () => {
  await expect(printed({ cpu: undefined })).rejects.toThrow('--cpu');
});
