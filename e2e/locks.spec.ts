import fs from 'node:fs';
import { expect, test } from '@playwright/test';
import { accessibilityViolations, dropPaths, openSharedLink } from './support/page';

const graphOf = (page) => page.getByRole('region', { name: 'Lock graph' });
const chainsOf = (page) => page.getByRole('region', { name: 'Chains of waits' });
const choose = (page, name) => page.getByRole('radio', { name, exact: true }).check();

async function openSample(page, title) {
  await page.goto('./');
  await page.getByRole('button', { name: title }).click();
  await expect(graphOf(page).getByRole('group')).toBeVisible();
}

test('the sample shows its deadlock and its chain, and a link returns to them', async ({
  page,
}) => {
  await openSample(page, 'A lock chain and a deadlock');
  await expect(graphOf(page).getByRole('button', { name: /\d, deadlocked/ })).toHaveText([
    /201/,
    /207/,
  ]);
  await expect(chainsOf(page)).toContainText('The chain closes');

  const middle = graphOf(page).getByRole('button', { name: 'B: journal 212' });
  const place = await middle.getAttribute('transform');
  await page.getByRole('slider', { name: 'Instant shown' }).fill('120');
  await expect(chainsOf(page)).not.toContainText('The chain closes');
  await expect(chainsOf(page)).toContainText(
    /211.*journal_mutex.*212.*device_mutex.*C: device io\[213\] is asleep/,
  );
  await expect(graphOf(page).getByRole('button', { name: /deadlocked/ })).toHaveCount(0);
  await expect(middle).toHaveAttribute('transform', place);
  expect(await accessibilityViolations(page)).toEqual([]);

  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Save the graph as SVG' }).click();
  expect(fs.readFileSync(await (await saving).path(), 'utf8')).toMatch(
    /^<svg[^>]*xmlns=.*journal_mutex/s,
  );

  // On its way to Share, the pointer crosses the timeline. That only previews.
  const shown = await chainsOf(page).textContent();
  await page.mouse.move(400, 330);
  await page.mouse.move(900, 20, { steps: 25 });
  await expect(chainsOf(await openSharedLink(page))).toHaveText(shown);

  await choose(page, 'Waits');
  await page
    .getByRole('grid', { name: 'Lock waits' })
    .getByRole('button', { name: 'read' })
    .first()
    .click();
  await expect(page.getByRole('dialog')).toContainText('Held by the task');
  await page.getByRole('dialog').getByRole('textbox').fill('0x1');
  await choose(page, 'rwsem');
  await expect(page.getByRole('dialog')).toContainText('Held by readers.');
});

test('a row brings its lock and its thread into view, and exports mark open waits', async ({
  page,
}) => {
  await openSample(page, 'A lock chain and a deadlock');
  await choose(page, 'Waits');
  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export the table as CSV' }).click();
  expect(fs.readFileSync(await (await saving).path(), 'utf8')).toMatch(
    /^start_s,.*\n8\.\d+,.*,open\n/,
  );

  await choose(page, 'Owners');
  await page.getByRole('row', { name: 'table writer' }).click();
  await expect(page.getByRole('tabpanel', { name: 'Selection' })).toContainText('table writer');
  await expect(graphOf(page).getByRole('button', { name: 'table writer' }).last()).toBeInViewport();
});

test('a new order is shown from its top, and the tabs stay where they are', async ({ page }) => {
  await openSample(page, 'A lock chain and a deadlock');
  await choose(page, 'Waits');
  const waits = page.getByRole('grid', { name: 'Lock waits' });
  const heading = waits.getByRole('columnheader').first();
  await expect(heading).toHaveAttribute('aria-sort', 'descending');
  await waits.getByRole('row').nth(1).click();
  await heading.getByRole('button').click();
  await expect(heading).toHaveAttribute('aria-sort', 'ascending');
  await expect(waits.getByRole('row').nth(1)).toHaveAttribute('aria-rowindex', '2');

  const threads = page.getByRole('tab', { name: /^Threads/ });
  const place = await threads.boundingBox();
  await threads.click();
  await expect(page.getByRole('grid', { name: 'Threads' })).toBeVisible();
  expect(await threads.boundingBox()).toEqual(place);
});

test('the inversion finding leads to the preempted owner', async ({ page }) => {
  await openSample(page, 'A convoy and an inversion');
  await choose(page, 'Locks');
  await page.getByText(/^Priority inversion at|rt-high\[482\] \(prio/).click();
  await expect(chainsOf(page)).toContainText(
    'rt-low[480] is preempted, while CPU 1 runs rt-mid[481].',
  );
});

test('a plain recording offers the recipes, and a saved report opens as a table', async ({
  page,
}) => {
  await page.goto('./');
  await dropPaths(page, 'test/fixtures/recorded/perf-lock-stacks-6.12/perf.data.xz');
  await page.getByRole('tab', { name: 'Locks' }).click();
  await page.getByRole('button', { name: 'Record owners' }).click();
  await page.getByRole('button', { name: 'Copy the script' }).click();
  await expect
    .poll(() => page.evaluate(() => navigator.clipboard.readText()))
    .toBe(fs.readFileSync('recipes/lock-owner-eprobe.sh', 'utf8'));
  await page.keyboard.press('Escape');

  await dropPaths(page, 'test/fixtures/recorded/perf612-lock-6.12/lock-contention-addr.txt');
  await expect(page.getByRole('grid', { name: 'perf lock contention' })).toContainText(
    'config_mutex (mutex)',
  );
});
