import { expect, test } from '@playwright/test';
import {
  accessibilityViolations,
  expectFocusKept,
  linkOf,
  openSharedLink,
  openView,
  typeNumber,
} from './support/page';

const button = (page, name) => page.getByRole('button', { name });
const details = (page) => page.getByRole('region', { name: 'Details' });
const upTo = (count) => Array.from({ length: count }, (_, index) => index);

test('steps to the backtrack, and shares that step', async ({ page }) => {
  await openView(page, 'Assignment');
  await expect(details(page)).toContainText('Greedy fails, but the kernel places all 4 events');
  for (let step = 0; step < 9; step++) await page.keyboard.press('ArrowRight');
  await expect(details(page)).toContainText('0x046 has no free counter');
  await expect(page.getByRole('list', { name: 'Saved states' })).toContainText(/0x02E\s*on gp0/);
  await button(page, 'Next backtrack').click();
  await expect(details(page)).toContainText('0x02E gives up gp0');
  await expect(details(page)).toContainText('perf_sched_restore_state');

  const fresh = await openSharedLink(page);
  await expect(fresh.getByText('Step 10 of 20')).toBeVisible();
  await expect(details(fresh)).toContainText('0x02E gives up gp0');
  await fresh.keyboard.press('End');
  await expect(fresh.getByRole('list', { name: 'Counters' }).getByRole('listitem')).toHaveText([
    'gp00x043',
    'gp10x045',
    'gp20x046',
    'gp30x02E',
    'gp4',
    'gp5',
  ]);
});

test('edits flags, edges and events, and undoes it all', async ({ page }) => {
  await openView(page, 'Assignment');
  await button(page, 'Edit 0x02E').click();
  await page.getByRole('switch', { name: 'Overlap flag' }).uncheck();
  await expect(details(page)).toContainText('0x02E has no overlap flag');
  await expect(page.getByText('needs flag')).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
  await button(page, 'Try it with the flag').click();
  await expect(details(page)).toContainText('after 1 backtrack');

  // The edge from 0x02E to gp3, near its end, where no other edge runs.
  const edge = await page.locator('[data-edge="0-3"] path').first().boundingBox();
  await page.mouse.click(edge.x + edge.width - 20, edge.y + edge.height - 3);
  await expect(details(page)).toContainText('These 4 events can use only 3 counters: gp0–2.');
  await button(page, 'Allow gp5 for 0x02E').click();
  await expect(button(page, '0x02E: may use gp0 and gp5')).toBeVisible();
  await button(page, 'Move 0x046 up').click();
  await button(page, 'Remove 0x043').click();
  await button(page, 'Add an event').click();
  const names = page.getByRole('button', { name: /^Edit / });
  await expect(names).toHaveText(['0x02E', '0x046', '0x045', 'event 4']);

  for (let edit = 0; edit < 7; edit++) await page.keyboard.press('Control+z');
  await expect(button(page, 'One backtrack')).toHaveAttribute('aria-pressed', 'true');
  await expect(button(page, 'Undo')).toBeDisabled();
});

test('a deeper stack takes more steps', async ({ page }) => {
  await openView(page, 'Assignment');
  await button(page, 'Why the stack is short').click();
  const slider = page.getByRole('slider', { name: 'Step' });
  await expect(button(page, '25 backtracks')).toBeVisible();
  const before = Number(await slider.getAttribute('max'));
  await page.getByRole('spinbutton', { name: 'Stack depth' }).fill('5');
  await page.keyboard.press('Enter');
  await expect(button(page, '325 backtracks')).toBeVisible();
  expect(Number(await slider.getAttribute('max'))).toBeGreaterThan(before);
});

test('twenty events and twenty counters fit in the picture', async ({ page }) => {
  const events = upTo(20).map((index) => ({
    name: `<b>mem_trans_retired.load_latency_gt_${index}`,
    general: index < 8 ? upTo(8) : [],
    fixed: index >= 8 && index < 12 ? [index - 8] : [],
    metrics: index >= 12 ? [index - 12] : [],
  }));
  const counters = { general: 8, fixed: 4, metrics: 8 };
  await page.goto(linkOf({ version: 1, kind: 'assign', counters, events }));
  await button(page, 'Optimum').click();
  const last = page.getByRole('list', { name: 'Counters' }).getByRole('listitem').last();
  await expect(last).toHaveText(`gp7${events[7].name}`);
  await expect(last).toBeInViewport({ ratio: 0.99 });
});

test('masks come back, focus follows a moved event, and a link keeps the picture', async ({
  page,
}) => {
  await openView(page, 'Assignment');
  const counters = page.getByRole('list', { name: 'Counters' }).getByRole('listitem');
  await typeNumber(page, 'General counters', '1');
  await expect(counters).toHaveCount(6);
  for (const [digits, count] of [
    ['12', 12],
    ['1', 1],
    ['6', 6],
  ] as const) {
    await typeNumber(page, 'General counters', digits);
    await page.keyboard.press('Enter');
    await expect(counters).toHaveCount(count);
  }
  await expect(button(page, 'One backtrack')).toHaveAttribute('aria-pressed', 'true');

  await button(page, 'Move 0x046 up').focus();
  for (let press = 0; press < 2; press++) await page.keyboard.press('Enter');
  const names = page.getByRole('button', { name: /^Edit / });
  await expect(names).toHaveText(['0x02E', '0x046', '0x043', '0x045']);
  await button(page, 'Remove 0x045').press('Enter');
  await expectFocusKept(page);

  await button(page, /^Greedy/).click();
  await expect((await openSharedLink(page)).getByText('Where greedy ends')).toBeVisible();
});
