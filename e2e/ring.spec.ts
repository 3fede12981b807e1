import { expect, test } from '@playwright/test';
import { LSCPUMF } from '../test/models/ring/support';
import {
  accessibilityViolations,
  dropContent,
  expectFocusKept,
  showView,
  typeNumber,
  linkOf,
  openSharedLink,
  openView,
} from './support/page';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const choose = (page, name) => page.getByRole('radio', { name, exact: true }).click();
const details = (page) => page.getByRole('region', { name: 'Details' });

test('steps to a failed swap, shows the trailer, and shares the step', async ({ page }) => {
  await openView(page, 'Sampling ring');
  await click(page, 'The hardware beats the swap');
  await click(page, 'Next setback');
  await expect(details(page)).toContainText('Swap 1 on block 11 fails');
  await expect(details(page)).toContainText('aux_set_alert');

  await page.locator('[data-block="7"]').click();
  await expect(page.getByLabel('Show block')).toHaveValue('7');
  await expect(page.getByRole('table')).toContainText('e0 00 00 00 00 20 00 ad');
  await expect(page.getByRole('table')).toContainText('STCKE: 60.008000 s after boot');
  expect(await accessibilityViolations(page)).toEqual([]);

  await expect(details(await openSharedLink(page))).toContainText('Swap 1 on block 11 fails');
});

test('is driven by hand and by a typed script, and keeps the run on a mistake', async ({
  page,
}) => {
  await openView(page, 'Sampling ring');
  await click(page, 'Drive it by hand');
  for (const name of ['Start', 'To alert', 'Interrupt', 'Read']) await click(page, name);
  const script = page.getByRole('textbox', { name: 'Script' });
  await expect(script).toHaveValue('start\nsample 16\ninterrupt\nread');
  await expect(details(page)).toContainText('The reader copies 4 blocks');

  await script.fill('start # too late\nsample 40');
  await expect(details(page)).toContainText('8 dropped at a full block');
  await script.fill('start\nsampel 3');
  await expect(page.getByText('Line 2: "sampel"')).toBeVisible();
  await expect(details(page)).toContainText('8 dropped at a full block');
  await choose(page, 'Block tables');
  await page.getByLabel('Show block').fill('7');
  await page.keyboard.press('Enter');
  await expect(page.getByText('link to table 0')).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('runs by time, and the link carries the settings', async ({ page }) => {
  await openView(page, 'Sampling ring');
  await click(page, 'perf record stalls for 400 ms');
  await expect(details(page)).toContainText('disabled the event');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('group', { name: 'Stall 1' }).getByLabel('For').fill('100');
  await expect(details(page)).toContainText('Nothing is dropped');
  await page.getByRole('img', { name: /^Fill and loss/ }).click();
  await expect(details(page)).toContainText(/1\.\d{6} s:/);
  await expect(details(await openSharedLink(page))).toContainText('of 12,000 samples');
});

test('follows the tables of 49,056 blocks to their last link', async ({ page }) => {
  await page.goto(linkOf({ version: 1, kind: 'ring', mode: 'basic', blocks: 49_056, script: [] }));
  await choose(page, 'Block tables');
  await page.getByLabel('Show block').fill('49000');
  await expect(page.locator('tr[aria-current=true]')).toContainText('49,000');
  await click(page, 'Next link');
  await expect(page.getByRole('row', { name: /link to table 0/ })).toContainText('95[511]');
  await expect(page.locator('[data-block]')).toHaveCount(256);
});

test('sizes a pasted machine, and plays a size that fails', async ({ page }, testInfo) => {
  await openView(page, 'Sampling ring');
  await click(page, 'How big for a 1 s stall?');
  await expect(details(page)).toContainText('perf record -m ,1024 -e rbd000 -F 4000');

  await click(page, 'Paste lscpumf -i');
  await page
    .getByRole('textbox', { name: 'Output of lscpumf -i' })
    .fill(LSCPUMF.replace(' 8176 ', ' 100 '));
  await click(page, 'Use this machine');
  await expect(details(page)).toContainText('chcpumf -x 171');
  await expect(details(page)).toContainText('1,377,000 cycles');
  expect(await accessibilityViolations(page)).toEqual([]);

  await dropContent(page, testInfo, 'lscpumf.txt', LSCPUMF);
  await expect(details(page)).not.toContainText('chcpumf');
  await page.getByRole('button', { name: /^512 blocks/ }).press('Enter');
  await expect(details(page)).toContainText('disabled the event');
});

test('Size starts from the run, and Apply ends its loss', async ({ page }) => {
  await openView(page, 'Sampling ring');
  await choose(page, 'Basic');
  await choose(page, 'Time');
  await click(page, 'Add a stall');
  await typeNumber(page, 'For ms', '500');
  await choose(page, 'Size');
  await expect(details(page)).toContainText('to survive a 500 ms stall of interrupts');
  await click(page, 'Use the machine’s 126 slots');
  await expectFocusKept(page);
  await click(page, 'Apply 17 blocks and watch');
  await expect(details(page)).toContainText('Nothing is dropped');
  await expectFocusKept(page);

  await page.goBack();
  await typeNumber(page, 'Worst stall ms', '3000');
  await page.keyboard.press('Enter');
  await expect(details(page)).toContainText('a 3.00 s stall');
  await page.getByRole('button', { name: /^16 blocks/ }).press('Enter');
  await expect(details(page)).toContainText('dropped at a full block');
  await choose(page, 'Size');
  await expect(page.getByLabel('Worst stall')).toHaveValue('3000');
  await choose(page, 'Time');
  await expect(page.getByRole('spinbutton', { name: 'For ms' })).toHaveValue('500');
});

test('a typed script keeps its comments through modes, views and a link', async ({ page }) => {
  await openView(page, 'Sampling ring');
  await page.getByRole('textbox', { name: 'Script' }).fill('# mine\nSTART');
  await expect(details(page)).toContainText('No sample has been taken yet');
  await click(page, 'Sample');
  await choose(page, 'Size');
  await showView(page, 'Races');
  await showView(page, 'Sampling ring');
  const shared = await openSharedLink(page);
  await choose(shared, 'Script');
  await expect(shared.getByRole('textbox', { name: 'Script' })).toHaveValue(
    '# mine\nSTART\nsample 1',
  );
  await expect(details(shared)).toContainText('0 of 1 sample delivered');
});

test('the models stack at 800 px, and nothing scrolls sideways', async ({ page }) => {
  await page.setViewportSize({ width: 800, height: 720 });
  await page.goto('./');
  for (const title of ['Assignment', 'Sampling ring', 'Thread table', 'Races']) {
    await showView(page, title);
    await page.getByText('This step').waitFor();
    const picture = await page.getByRole('region', { name: 'Picture' }).boundingBox();
    expect((await details(page).boundingBox()).y).toBeGreaterThanOrEqual(
      picture.y + picture.height,
    );
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(800);
  }
});
