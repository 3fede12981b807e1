import { expect, test } from '@playwright/test';
import { accessibilityViolations, copyLink, dropPaths, openSharedLink } from './support/page';

const recorded = (name) => `test/fixtures/recorded/${name}`;
const SYMBOLS = recorded('shop-symbols/symbols.tar.xz');
const tab = (page, name) => page.getByRole('tab', { name }).click();
const panel = (page, name) => page.getByRole('tabpanel', { name });

async function openSample(page, name) {
  await page.goto('./');
  await page.getByRole('button', { name }).click();
}

test('three clicks lead from a file to the function that waits, and to its worst moment', async ({
  page,
}) => {
  await openSample(page, 'Every reason to wait');
  await page.getByRole('button', { name: /^Disk 831 ms/ }).click();
  const details = page.getByRole('region', { name: 'Details of the cause' });
  await expect(details).toContainText(/in fdatasync.*wait_disk/s);
  await details.getByRole('button', { name: 'Worst moment' }).click();
  await expect(panel(page, 'Selection')).toContainText(/24\.9 ms.*Disk: in fdatasync/s);
  expect(await accessibilityViolations(page)).toEqual([]);
  const shared = await openSharedLink(page);
  await shared.getByRole('button', { name: 'Open as a flame graph' }).click();
  await expect(panel(shared, 'Stacks')).toContainText('831 ms');
  await tab(shared, 'Latency');
  await expect(panel(shared, 'Latency')).toContainText(/wakeups: p50/);
});

test('slow requests are set beside typical ones, and a field is plotted', async ({ page }) => {
  await openSample(page, 'A slow service');
  const spans = page.getByRole('region', { name: 'Spans of request' });
  await expect(spans).toContainText('waiting for the futex that indexer holds');
  await spans
    .getByRole('button', { name: /^worker/ })
    .first()
    .click();
  await expect(panel(page, 'Selection')).toContainText(
    /request took 48\.3 ms.*Critical path.*indexer/s,
  );
  expect(await accessibilityViolations(page)).toEqual([]);
  await tab(page, 'Events');
  await page.getByLabel('Event', { exact: true }).selectOption('sched_waking');
  await page.getByRole('button', { name: 'Plot' }).click();
  await page.getByRole('button', { name: 'target_cpu of sched_waking' }).click();
  await expect(page).toHaveURL(await copyLink(page));
  await page.reload();
  await expect(page.getByRole('group', { name: 'Tracks' })).toContainText(
    'target_cpu of sched_waking',
  );
});

test('a profile gets its names from a dropped archive, and its search goes into the link', async ({
  page,
}) => {
  await page.goto('./');
  await dropPaths(page, recorded('profile-dwarf/perf.data.xz'));
  await page.getByRole('button', { name: 'add symbols' }).click();
  await expect(panel(page, 'Stacks')).toContainText('/opt/shop/nofp/shop');
  await dropPaths(page, SYMBOLS);
  await expect(page.getByText('Addresses are now named')).toBeVisible();
  await panel(page, 'Stacks').getByText('Flame', { exact: true }).click();
  await page.getByRole('searchbox', { name: 'Search functions' }).pressSequentially('mix_block');
  await expect(panel(page, 'Stacks')).toContainText('Found in 11.9%');
  await page.getByRole('application').press('ArrowDown');
  await expect(
    panel(page, 'Stacks').getByRole('button', { name: 'Callers and callees' }),
  ).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('two dropped traces are compared, and a change leads into either', async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, recorded('serve-again/perf.data.xz'), SYMBOLS);
  await tab(page, 'Compare');
  await dropPaths(page, recorded('serve-neighbour/perf.data.xz'));
  const first = page.getByRole('list', { name: 'Worse' }).getByRole('listitem').first();
  await expect(first).toContainText('waiting for a CPU, behind backup');
  expect(await accessibilityViolations(page)).toEqual([]);
  await first.getByRole('button', { name: 'after' }).click();
  await expect(panel(page, 'Selection')).toContainText('backup');
  await expect(first).toContainText('behind backup');
  await page.goBack();
  await page.getByRole('button', { name: 'Swap before and after' }).click();
  await expect(page.getByRole('list', { name: 'Better' })).toContainText('behind backup');
});

test("a second trace is named by the first one's symbols", async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, recorded('serve-again/perf.data.xz'), SYMBOLS);
  await tab(page, 'Compare');
  await dropPaths(page, recorded('serve-cpu/perf.data.xz'));
  await expect(page.getByRole('list', { name: 'Worse' })).toContainText('mix_block');
});

test('a link to a comparison takes both its recordings at once', async ({ page }) => {
  const pair = ['serve-again', 'serve-disk'].map((name) => recorded(`${name}/perf.data.xz`));
  await page.goto('./');
  await dropPaths(page, pair[0]);
  await tab(page, 'Compare');
  await dropPaths(page, pair[1]);
  await expect(page.getByRole('list', { name: 'Worse' })).toContainText('in fdatasync');
  const shared = await openSharedLink(page);
  await dropPaths(shared, ...pair);
  await expect(shared.getByRole('list', { name: 'Worse' })).toContainText('in fdatasync');
});

test("the start page's pair opens on its regression, also from a link", async ({ page }) => {
  await openSample(page, 'It was fast yesterday');
  await expect(page.getByRole('list', { name: 'Worse' })).toContainText(
    'the futex that indexer holds',
  );
  await panel(page, 'Compare').getByText('Locks', { exact: true }).click();
  await expect(panel(await openSharedLink(page), 'Compare')).toContainText(
    'futex that worker-* waits for',
  );
});
