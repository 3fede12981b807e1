import fs from 'node:fs';
import { expect, test } from '@playwright/test';
import {
  accessibilityViolations,
  copyLink,
  dropContent,
  dropPaths,
  openSharedLink,
} from './support/page';

const SAMPLE = 'public/samples/perf-sched-6.12.perf.data.xz';
const tracks = (page) => page.locator('[data-drawn=true]');
const selection = (page) => page.getByRole('tabpanel', { name: 'Selection' });
const threadRow = (page, name) =>
  page.getByRole('grid', { name: 'Threads' }).getByRole('row', { name });

async function dropSample(page) {
  await page.goto('./');
  await dropPaths(page, SAMPLE);
  await expect(tracks(page)).toBeVisible();
}

async function downloaded(page, buttonName) {
  const download = page.waitForEvent('download');
  await page.getByRole('button', { name: buttonName }).click();
  return fs.readFileSync(await (await download).path());
}

test("a dropped perf.data gives perf's figures, and tells who ended each wait", async ({
  page,
}) => {
  await dropSample(page);
  const { tasks } = JSON.parse(
    fs.readFileSync('test/fixtures/recorded/perf-sched-6.12/expected.json', 'utf8'),
  );
  const cells = threadRow(page, 'pool-1-thread-1').getByRole('gridcell');
  await expect(cells.nth(2)).toHaveAttribute(
    'title',
    `${(tasks[207].runningNs / 1e6).toFixed(6)} ms`,
  );
  const titles = await page
    .getByRole('grid', { name: 'Threads' })
    .getByRole('columnheader')
    .allTextContents();
  const switches = cells.nth(titles.findIndex((title) => title.startsWith('Switches')));
  await expect(switches).toHaveText(String(tasks[207].switchesOut));

  await page.getByRole('searchbox', { name: 'Search threads' }).fill('rt-high');
  await threadRow(page, 'rt-high').click();
  await selection(page)
    .getByRole('button', { name: /31\.4 ms at 11\.386 s/ })
    .click();
  await expect(selection(page)).toContainText('Ended by rt-low 197');
  await selection(page)
    .getByRole('button', { name: /Sleeping 380 ms/ })
    .click();
  await expect(selection(page)).toContainText('Ended by a hard interrupt');

  const csv = String(await downloaded(page, 'Export the threads as CSV'));
  expect(csv).toContain(`rt-high,199,${tasks[199].runningNs},`);
  expect(String((await downloaded(page, 'Export the timeline as PNG')).subarray(1, 4))).toBe('PNG');
});

test('a finding leads to its slice, its critical path and its waker', async ({ page }) => {
  await page.goto('./');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'A busy scheduler' }).click();
  await page.getByRole('button', { name: /db writer.*slept uninterruptibly/ }).click();
  await expect(selection(page)).toContainText('Uninterruptible for 308 ms');
  await expect(selection(page)).toContainText('D (raw 0x2)');
  await page.getByRole('button', { name: 'Why?' }).click();
  await expect(selection(page)).toContainText(/Critical path of 308 ms.*jbd2\/vda-8 171308 ms/);
  expect(await accessibilityViolations(page)).toEqual([]);

  await selection(page).getByRole('button', { name: 'jbd2/vda-8' }).first().click();
  await expect(selection(page).getByRole('heading').first()).toContainText('jbd2/vda-8 171');
  await expect(selection(page).getByRole('heading', { name: /^Running for/ })).toBeVisible();
  await page.keyboard.press(',');
  await expect(
    selection(page).getByRole('heading', { name: /^(Runnable|Preempted) for/ }),
  ).toBeVisible();
  await page.goBack();
  await expect(selection(page)).toContainText('Critical path of 308 ms');

  await page.getByRole('tab', { name: 'Findings' }).click();
  await page.getByRole('button', { name: /waited 265 ms/ }).click();
  await page.getByRole('button', { name: 'Why?' }).click();
  await expect(selection(page)).toContainText(/Critical path of 265 ms.*rt-mid/);
});

test('the pointer and the keys move the view, and tables follow a range', async ({ page }) => {
  await dropSample(page);
  const ruler = page.getByRole('img', { name: /^Ruler/ });
  await tracks(page).hover({ position: { x: 140, y: 58 } });
  await expect(page.getByRole('tooltip')).toContainText('Running for');
  await expect(ruler).toHaveAccessibleName(/from 11\.0 s to 13\.5 s/);
  await page.keyboard.press('w');
  await expect(ruler).not.toHaveAccessibleName(/from 11\.0 s to 13\.5 s/);

  const before = await threadRow(page, 'pool-1-thread-5').textContent();
  await ruler.dragTo(ruler, {
    sourcePosition: { x: 100, y: 10 },
    targetPosition: { x: 300, y: 10 },
  });
  await expect(page.getByText(/^Range: /)).toBeVisible();
  await page.getByRole('searchbox', { name: 'Search threads' }).fill('pool-1-thread-5');
  await expect(threadRow(page, 'pool-1-thread-5')).not.toHaveText(before);

  await page.getByRole('button', { name: 'Clear the range' }).click();
  await page.getByRole('searchbox', { name: 'Search threads' }).clear();
  await page.getByRole('tab', { name: 'Events' }).click();
  await page.getByRole('searchbox', { name: 'Search events' }).fill('prev_pid=199 ');
  const { tasks } = JSON.parse(
    fs.readFileSync('test/fixtures/recorded/perf-sched-6.12/expected.json', 'utf8'),
  );
  await expect(page.getByText(`${tasks[199].switchesOut} events`, { exact: true })).toBeVisible();
  await page.getByRole('grid', { name: 'Events' }).getByRole('row').nth(2).click();
  await expect(selection(page)).toContainText('rt-high 199');
  expect(await accessibilityViolations(page)).toEqual([]);
});

test("a link to one's own file asks for it, refuses another, and lands on the same spot", async ({
  page,
}, testInfo) => {
  await dropSample(page);
  await page.getByRole('button', { name: /db writer.*slept uninterruptibly/ }).click();
  await page.getByRole('button', { name: 'Pin this thread' }).click();
  const ruler = await page.getByRole('img', { name: /^Ruler/ }).getAttribute('aria-label');

  const fresh = await openSharedLink(page);
  await expect(fresh.getByRole('heading', { name: /points into perf-sched-6.12/ })).toBeVisible();
  await dropContent(fresh, testInfo, 'changed.xz', fs.readFileSync(SAMPLE).with(70_000, 0));
  await expect(fresh.getByRole('alert')).toContainText('its contents differ');
  await dropPaths(fresh, SAMPLE);
  await expect(fresh.getByRole('alert')).toHaveCount(0);
  await expect(selection(fresh)).toContainText('Uninterruptible for 308 ms');
  await expect(fresh.getByRole('button', { name: 'Pin this thread' })).toHaveAttribute(
    'aria-pressed',
    'true',
  );
  await expect(fresh.getByRole('img', { name: ruler })).toBeVisible();
});

test('the order, clock, search and groups hold in exports, other tabs and a reload', async ({
  page,
}) => {
  await page.goto('./');
  await page.getByRole('button', { name: 'A busy scheduler' }).click();
  await page.getByRole('button', { name: 'Wake max' }).click();
  const firstThread = page.getByRole('grid', { name: 'Threads' }).getByRole('row').nth(1);
  await expect(firstThread).toContainText('kworker/1:1');
  expect(String(await downloaded(page, 'Export the threads as CSV'))).toMatch(/^.*\nkworker\/1:1,/);

  await page.getByRole('radio', { name: 'Relative' }).check();
  await page.getByRole('tab', { name: 'Events' }).click();
  await page.getByRole('searchbox', { name: 'Search events' }).pressSequentially('prev_state=D');
  await expect(page.getByText('127 events', { exact: true })).toBeVisible();
  expect(String(await downloaded(page, 'Export the events as CSV'))).toMatch(/^.*\n0\.\d{9},/);

  await page.getByRole('tab', { name: 'Threads' }).click();
  await page.getByRole('button', { name: /^CPUs/ }).click();
  await page
    .getByRole('searchbox', { name: 'Search threads' })
    .fill('pool-1-thread-1[207], kworker/1:1');
  await expect(page).toHaveURL(await copyLink(page));
  await page.reload();
  await expect(firstThread).toContainText('kworker/1:1');
  await expect(threadRow(page, 'pool-1-thread-1')).toBeVisible();
  await expect(page.getByRole('button', { name: /^CPUs/ })).toHaveAttribute(
    'aria-expanded',
    'false',
  );
});

test('an s390 recording opens its sampling ring', async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, 'test/fixtures/recorded/perf-sched-s390x-6.1/perf.data.xz');
  await page.getByRole('button', { name: 'Its sampling ring' }).click();
  await expect(page.getByRole('main')).toContainText(
    'no recorded event used the sampling facility',
  );
});

test('pasted text travels whole in its link, and its names stay text', async ({ page }) => {
  await page.goto('./');
  const text = fs.readFileSync('test/fixtures/cases/ftrace-tid-reuse/input.txt', 'utf8');
  await page.getByRole('button', { name: 'Paste text' }).click();
  await page
    .getByRole('textbox', { name: 'Trace text' })
    .fill(text.replaceAll('old-cart', '<b>cart</b>'));
  await page.getByRole('button', { name: 'Open the text' }).click();
  await expect(tracks(page)).toBeVisible();
  await expect(threadRow(await openSharedLink(page), '<b>cart</b>')).toContainText('438 µs');
});

test('a refused file, and a worker that dies, leave the trace open', async ({ page }, testInfo) => {
  await dropSample(page);
  await page.getByRole('button', { name: /db writer.*slept uninterruptibly/ }).click();
  await dropContent(page, testInfo, 'notes.pdf', '%PDF-1.7\n');
  await expect(page.getByRole('alert')).toContainText('PDF');
  await expect(selection(page)).toContainText('Uninterruptible for 308 ms');

  const panelBefore = await selection(page).elementHandle();
  for (const worker of page.workers()) {
    await worker.evaluate(() => void setTimeout(() => reportError(new Error('out of luck'))));
  }
  await expect(page.getByRole('alert')).toContainText('is being opened again');
  await panelBefore.waitForElementState('hidden');
  await expect(selection(page)).toContainText('Uninterruptible for 308 ms');
  await page.keyboard.press('.');
  await expect(selection(page)).toContainText('Runnable for 427 µs');
});

test('the race finding opens the race', async ({ page }) => {
  await page.goto('./');
  await page.getByRole('button', { name: 'Sleeps recorded as R' }).click();
  await expect(page.getByRole('list', { name: 'Findings' })).toContainText('187 sleeps');
  await page.getByRole('button', { name: 'Step through this race' }).click();
  await expect(page).toHaveTitle(/^Races/);
  await expect(page.getByRole('main')).toContainText('race-5.10');
  await page.goBack();
  await expect(tracks(page)).toBeVisible();
});

test('Back and Forward move between a sample and a dropped file', async ({ page }) => {
  await page.goto('./');
  await page.getByRole('button', { name: 'A busy scheduler' }).click();
  await expect(tracks(page)).toBeVisible();
  const sampleAddress = page.url();
  await dropPaths(page, 'test/fixtures/recorded/perf-process-6.12/perf.data.xz');
  await expect(page.getByRole('tab', { name: 'Events 5,290' })).toBeVisible();
  await expect(page).not.toHaveURL(sampleAddress);
  await page.goBack();
  await expect(page.getByRole('tab', { name: 'Events 13,904' })).toBeVisible();
  await page.goForward();
  await expect(page.getByRole('tab', { name: 'Events 5,290' })).toBeVisible();
});
