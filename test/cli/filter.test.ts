import { expect, it } from 'vitest';
import { perfloupe } from '../support/command';
import { samplePath } from '../support/read';

const TRACE = samplePath('perf-futex-6.12.perf.data.xz');

it('refuses too many events, and names the flags that help', () => {
  expect(perfloupe(['summary', TRACE, '--max-events', '1,000'])).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/limit .*1,000.*--from and --to, or --scheduler-only/),
  });
});

it('lists only the waits in a range, and says so beside the JSON', () => {
  const { stdout, stderr } = perfloupe(['waits', TRACE, '--to', '0.2 s', '--json']);
  const begins = JSON.parse(stdout).map(({ beginNs }) => Number(beginNs));
  expect(begins.length).toBeGreaterThan(0);
  expect(Math.max(...begins) - Math.min(...begins)).toBeLessThan(0.2e9);
  expect(stderr).toContain('Loaded only the events from 0 s to 0.2 s');
});
