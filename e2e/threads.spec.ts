import { expect, test } from '@playwright/test';
import {
  accessibilityViolations,
  dropPaths,
  linkOf,
  openSharedLink,
  openView,
  showView,
  typeNumber,
} from './support/page';

const click = (page, name) => page.getByRole('button', { name, exact: true }).click();
const choose = (page, name) => page.getByRole('radio', { name, exact: true }).click();
const details = (page) => page.getByRole('region', { name: 'Details' });
const nodes = (page) => page.getByRole('group', { name: 'Tree' }).getByRole('listitem');

test('steps a typed script to a rotation and a dead thread, and shares the step', async ({
  page,
}) => {
  await openView(page, 'Thread table');
  const script = page.getByRole('textbox', { name: 'Script' });
  await expect(script).toHaveValue(/^findnew 401/);
  await script.fill('# mine\nfindnew 4\nFINDNEW 8\nfindnew 12\nremove 8');
  await expect(details(page)).toContainText('3 lookups in 1 shard');
  await expect(script).toHaveValue(/^# mine/);
  await click(page, 'Next rotation');
  await expect(details(page)).toContainText('rotate left at 4, which lifts 8');
  await expect(page.getByRole('group', { name: 'Lock' })).toContainText('write');
  await expect(nodes(await openSharedLink(page)).nth(1)).toHaveAccessibleName(/^tid 8,.* black/);

  await page.keyboard.press('End');
  await expect(page.getByRole('group', { name: 'Dead list' })).toContainText('8 · 1 ref');
  await script.fill('findnew 4\nfnid 4');
  await expect(page.getByText('Line 2: "fnid" is not an operation')).toBeVisible();
  await expect(nodes(page)).toHaveCount(2);
  expect(await accessibilityViolations(page)).toEqual([]);

  await page.getByRole('radio', { name: /^Shard 0/ }).press('ArrowRight');
  await expect(page.getByText("This shard's tree is empty")).toBeVisible();
  await click(page, 'Follow the steps');
  await expect(nodes(page)).toHaveCount(2);
});

test('compares designs on a generated load, and shares the settings', async ({ page }) => {
  await page.goto(linkOf({ version: 1, kind: 'threads', shards: 7, load: { events: 1000 } }));
  await choose(page, 'Compare designs');
  await expect(page.getByRole('rowheader')).toHaveCount(11);
  await page.getByLabel('Tid stride').fill('256');
  await page.getByLabel('Work per event').fill('500');
  await expect(details(page)).toContainText(/(\d+%) of their time with one tree, \1 with 256/);
  expect(await accessibilityViolations(page)).toEqual([]);

  const shared = await openSharedLink(page);
  await expect(shared.getByLabel('Work per event')).toHaveValue('500');
  await expect(shared.getByRole('table')).toHaveText(await page.getByRole('table').textContent());
});

test("says that a trace's lookups were cut, and keeps them across feeds", async ({ page }) => {
  const trace = { pid: [7, 7], tid: [7, 7], total: 60_000 };
  await page.goto(linkOf({ version: 1, kind: 'threads', shards: 8, trace }));
  await expect(
    page.getByText('Cut to the first 2 of the 60,000 events of an unnamed trace'),
  ).toBeVisible();
  await choose(page, 'Script');
  await choose(page, 'Trace');
  await expect(details(page)).toContainText('2 lookups in 1 shard: last_match answers 50%');
});

test('takes the lookups of the open trace into a link', async ({ page }) => {
  await page.goto('./');
  await dropPaths(page, 'public/samples/perf-sched-6.12.perf.data.xz');
  await page.locator('canvas').first().waitFor();
  await page.getByRole('navigation').getByRole('button', { name: 'Thread table' }).click();
  await choose(page, 'Trace');
  await click(page, "Take the open trace's lookups");
  const taken = /All [\d,]+ events of perf-sched-6\.12\.perf\.data\.xz/;
  await expect(page.getByText(taken)).toBeVisible();
  await expect((await openSharedLink(page)).getByText(taken)).toBeVisible();
});

test('keeps a typed script, stays on the op when Shards changes, and drops a pin', async ({
  page,
}) => {
  await openView(page, 'Thread table');
  const op = page.getByRole('heading', { name: /^Op \d+ of/ });
  const before = await op.textContent();
  for (const shards of ['1', '4']) {
    await typeNumber(page, 'Shards', shards);
    await page.keyboard.press('Enter');
    await expect(details(page)).toContainText(`lookups in ${shards} shard`);
    await expect(op).toHaveText(before);
  }
  await expect(page.getByText('Step 95 of')).toBeVisible();

  const script = page.getByRole('textbox', { name: 'Script' });
  const text = '# mine\nfindnew 4 // first\nfnid';
  await script.fill(text);
  await choose(page, 'Generated');
  await showView(page, 'Races');
  await page.goBack();
  await page.reload();
  await choose(page, 'Script');
  await expect(script).toHaveValue(text);
  await expect(page.getByText('Line 3: "fnid"')).toBeVisible();

  await page.getByRole('radio', { name: /^Shard 3/ }).click();
  await expect(page.getByRole('button', { name: 'Follow the steps' })).toBeVisible();
  await click(page, 'An insert with no lock');
  await expect(page.getByRole('button', { name: 'Follow the steps' })).toHaveCount(0);
});
