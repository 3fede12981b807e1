import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from '@playwright/test';
import { dropContent, dropPaths } from './support/page';

const recorded = (name) => `test/fixtures/recorded/${name}`;
const expectEvents = (page, count) =>
  expect(page.getByRole('tab', { name: `Events ${count}` })).toBeVisible();

// The counts are those of perf script, trace-cmd report and babeltrace2.
const FILES = [
  ['perf612-pipe-zstd-6.12/perf.data', '7,816'],
  ['perf-sched-s390x-6.1/perf.data.xz', '13,906'],
  ['tracecmd-v6-6.1/trace.dat.xz', '11,688'],
  ['tracecmd-s390x-6.1/trace.dat', '11,278'],
  ['lttng-6.1/ctf.tar.xz', '19,176'],
  ['tracecmd-v6-6.1/split.tar.xz', '11,688'],
  ['lttng-6.1/ctf2.tar.xz', '19,176'],
  ['../containers/trace.txt.lz4.bz2', '388'],
  ['lttng-6.1/converted.pftrace.xz', '11,496'],
  ['ftrace-overrun-6.12/trace.txt.xz', '7,279'],
  ['perf-futex-6.12/script-ns.txt.xz', '10,600'],
  ['ftrace-overrun-6.12/report-R.txt.xz', '7,279'],
  ['lttng-context-lost-6.1/babeltrace.txt.xz', '5,864'],
];

test('each format opens when it is dropped', async ({ page }, testInfo) => {
  await page.goto('./');
  for (const [name, count] of FILES) {
    await dropPaths(page, recorded(name));
    await expectEvents(page, count);
    await expect(page.locator('[data-drawn=true]')).toBeVisible();
  }
  const text = fs.readFileSync('test/fixtures/cases/ftrace-tid-reuse/input.txt', 'utf8');
  await dropContent(
    page,
    testInfo,
    'a.html',
    `<!DOCTYPE html>\n<html><body>\n<script class="trace-data" type="application/text">\n${text}</script></body></html>\n`,
  );
  await expect(page.getByText(/^systrace HTML · /)).toBeVisible();
  await dropContent(page, testInfo, 'a.txt', `capturing trace... done\nTRACE:\n${text}`);
  await expect(page.getByRole('heading', { name: 'a.txt' })).toBeVisible();
  await expectEvents(page, '13');
});

test('an LTTng folder opens, also when it is dropped during another load', async ({
  page,
}, testInfo) => {
  const folder = testInfo.outputPath('session');
  fs.mkdirSync(folder, { recursive: true });
  execFileSync('tar', ['xf', recorded('lttng-context-lost-6.1/ctf.tar.xz'), '-C', folder]);
  await page.goto('./');
  await dropPaths(page, 'public/samples/race-5.10.trace.dat.xz');
  await dropPaths(page, folder);
  await expectEvents(page, '5,864');
  await page.getByRole('button', { name: 'Events lost' }).click();
  await expect(page.getByRole('list', { name: 'Notices' })).toContainText(
    '30,764 events were lost',
  );
});

test('kallsyms dropped on an open trace names its stacks', async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, recorded('perf-lock-stacks-6.12/perf.data.xz'));
  await page.getByRole('searchbox', { name: 'Search threads' }).fill('A: commit');
  await page.getByRole('tab', { name: 'Threads' }).click();
  await page.getByRole('row', { name: 'A: commit' }).click();
  const selection = page.getByRole('tabpanel', { name: 'Selection' });
  await selection
    .getByRole('button', { name: /^Uninterruptible/ })
    .first()
    .click();
  await expect(selection).toContainText('how to name these frames');
  await dropPaths(page, recorded('perf-lock-stacks-6.12/kallsyms.xz'));
  await expect(selection).toContainText('__schedule+0x');
});

test('the refusal of a killed recording offers its cure to copy', async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, recorded('perf-killed-6.12/perf.data.xz'));
  const refusal = page.getByRole('alert');
  await expect(refusal.getByRole('paragraph')).toHaveText(/killed.*open both files together:\s*$/);
  await refusal.getByRole('button', { name: 'Copy the command' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(`sudo sh -c 'cat /sys/kernel/tracing/events/*/*/format' > formats.txt`);
});
