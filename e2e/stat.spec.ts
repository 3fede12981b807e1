import { expect, test } from '@playwright/test';
import { accessibilityViolations, dropContent, openSharedLink, openView } from './support/page';

const FIVE = ['cycles', 'branches', 'branch-misses', 'cache-references', 'cache-misses'];

const field = (page) => page.getByRole('textbox', { name: 'perf command' });
const table = (page) => page.getByRole('group', { name: 'Events' });

test.beforeEach(async ({ page }) => {
  await openView(page, 'Counters');
  await table(page).waitFor();
});

test('a failing command is explained, and its plan makes every event count', async ({ page }) => {
  await field(page).fill(`$ sudo perf stat -e '{${FIVE.join()}}' \\\n  ./a.out`);
  await expect(page.getByText('All 5 events are never counted.')).toBeVisible();
  await expect(table(page)).toContainText(
    'The watchdog holds fixed1, so this group needs 5 of 4 general counters.',
  );
  await page.getByRole('button', { name: 'Apply' }).click();
  await expect(table(page).getByText('50.00%')).toHaveCount(5);
  await expect(field(page)).toHaveValue(/^sudo perf stat -e '.*' -- \.\/a\.out$/);

  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(table(page).getByText('100.00%')).toHaveCount(5);
});

test('a mistake is marked and mended, and names are completed', async ({ page }) => {
  await field(page).fill('perf stat -e instrctions,');
  await field(page).pressSequentially('l1d.rep');
  await field(page).press('Enter');
  await expect(page.locator('mark')).toHaveText('instrctions');
  await page.getByRole('button', { name: 'Use instructions' }).click();
  await expect(field(page)).toHaveValue('perf stat -e instructions,l1d.replacement');
  await expect(page.getByText('All 2 events count 100%')).toBeVisible();
});

test('a tick opens in the stepper, and Back returns to it', async ({ page }) => {
  const chart = page.getByRole('group', { name: 'Counters against ticks' });
  await chart.getByRole('button', { name: 'tick 2' }).click();
  await expect(page).toHaveTitle(/Assignment/);
  await expect(page.getByText('NMI watchdog').first()).toBeVisible();
  await page.goBack();
  await expect(chart).toBeVisible();
});

test('dropped files are used, and a link carries all of it', async ({ page }, info) => {
  await dropContent(page, info, 'lscpu.txt', 'CPU family: 6\nModel: 60\nThread(s) per core: 2\n');
  await expect(page.getByLabel('CPU', { exact: true })).toHaveValue('haswell');
  await dropContent(page, info, 'events.json', '[{"EventName": "MY.EVENT", "EventCode": "0x24"}]');
  await expect(page.getByText('1 event added')).toBeVisible();
  const names = [...FIVE.slice(0, 4), 'my.event'];
  await field(page).fill(names.join());
  await dropContent(page, info, 'out.txt', names.map((name) => `1.234.567 ${name}\r\n`).join(''));
  await expect(
    page.getByText('All would agree with the watchdog off, or with SMT off.'),
  ).toBeVisible();
  await expect(page.getByText('100% in 2 runs')).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);

  const shared = await openSharedLink(page);
  await shared.getByRole('button', { name: 'Set SMT on, watchdog off' }).click();
  await expect(shared.getByText('agrees with the prediction for 5 events')).toBeVisible();
});

test('a CPU that is not modelled is said to be so, and nothing is lost', async ({ page }) => {
  await page.getByRole('button', { name: 'lscpu' }).click();
  await page.keyboard.insertText('Model name: Core Ultra 7\nCPU family: 6\nModel: 170');
  await page.getByRole('button', { name: 'Use this CPU' }).click();
  await expect(page.getByText('Core Ultra 7 (family 6, model 170) is not modelled.')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(page.getByLabel('CPU', { exact: true })).toHaveValue('skylake');
});
