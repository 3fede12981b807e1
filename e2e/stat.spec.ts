import { expect, test } from '@playwright/test';
import { accessibilityViolations, dropContent, openSharedLink, openView } from './support/page';

const FIVE = ['cycles', 'branches', 'branch-misses', 'cache-references', 'cache-misses'];

const field = (page) => page.getByRole('textbox', { name: 'perf command' });
const table = (page) => page.getByRole('group', { name: 'Events' });

async function pasteOver(page, text) {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.evaluate((own) => navigator.clipboard.writeText(own), text);
  await field(page).selectText();
  await field(page).press('ControlOrMeta+v');
}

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
  await expect(page.getByRole('region', { name: 'Details' })).toBeFocused();
  await expect(field(page)).toHaveValue(/^sudo perf stat -e '.*' \.\/a\.out$/);

  await page.getByRole('button', { name: 'Try it' }).click();
  await expect(table(page).getByText('100.00%')).toHaveCount(5);
});

test('a message leaves the command in view', async ({ page }) => {
  await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await page.getByRole('button', { name: 'Share' }).click();
  const message = await page.getByText('Link copied.').boundingBox();
  const { y, height } = await field(page).boundingBox();
  expect(message.y).toBeGreaterThan(y + height);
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

test('a CPU that is not modelled offers the nearest, and a guest is not certified', async ({
  page,
}) => {
  await field(page).fill('cycles');
  await page.getByRole('button', { name: 'lscpu' }).click();
  await page.keyboard.insertText(
    'Model name: Xeon 7\nCPU family: 19\nModel: 1\nHypervisor vendor: KVM',
  );
  await page.getByRole('button', { name: 'Use this machine' }).click();
  await expect(page.getByText('Xeon 7 (family 19, model 1) is not modelled.')).toBeVisible();
  await expect(page.getByLabel('CPU', { exact: true })).toHaveValue('skylake');
  await page.getByRole('button', { name: 'Use Granite Rapids' }).click();
  await expect(page.getByText('Assuming that this guest has 8 general')).toBeVisible();
  await page.getByLabel('General counters').fill('0');
  await page.keyboard.press('Enter');
  await expect(page.getByText('This machine has no PMU: the event')).toBeVisible();
});

test('whatever is pasted into the field goes where it belongs', async ({ page }, info) => {
  await page.setViewportSize({ width: 1024, height: 720 });
  const command = '$ perf stat -e cycles,branches ./a';
  await pasteOver(page, `${command}\n$ lscpu\nCPU family: 6\nModel: 170\nThread(s) per core: 2\n`);
  await expect(page.getByLabel('CPU', { exact: true })).toHaveValue('meteorlake');
  await expect(field(page)).toHaveValue(command);
  const message = await page.getByText('SMT is on.').boundingBox();
  const box = await field(page).boundingBox();
  expect(message.y).toBeGreaterThan(box.y + box.height);

  await pasteOver(page, '6,,cpu_core/cycles/,6,60.00,,\r\n4,,cpu_atom/cycles/,4,40.00,,\r\n');
  await expect(page.getByText('so the task migrated')).toBeVisible();
  await expect(field(page)).toHaveValue(command);
  await expect(page.getByRole('columnheader', { name: 'Why' })).toBeInViewport({ ratio: 1 });

  const hint =
    'Try disabling the NMI watchdog:\n\techo 0 > /proc/sys/kernel/nmi_watchdog\n\tperf stat ...\n';
  await dropContent(page, info, 'out.txt', `<not counted> cpu_core/branches/ (0.00%)\n\n${hint}`);
  await expect(page.getByText('The output differs for 1 of 1')).toBeVisible();
  await expect(field(page)).toHaveValue(command);

  await pasteOver(page, 'perf stat -e branches,instructions ./b');
  await expect(page.getByText('The output of the old command was removed.')).toBeVisible();
  await expect(page.getByRole('columnheader', { name: 'Observed' })).toBeHidden();
});

test('metrics are completed, found, judged and planned', async ({ page }) => {
  await page.getByLabel('CPU', { exact: true }).selectOption('amdzen4');
  await expect(page.getByText('6 general and no fixed')).toBeVisible();
  await field(page).fill('perf stat -M ');
  await field(page).pressSequentially('pipelinel');
  await expect(page.getByRole('option', { name: 'Level 1 of topdown' })).toBeVisible();
  await field(page).press('Enter');
  await expect(page.getByRole('group', { name: 'Metrics' }).getByText('together')).toHaveCount(5);
  await expect(page.getByText('100% in 2 runs')).toBeVisible();

  await page.getByRole('button', { name: 'Find an event' }).click();
  await page.keyboard.type('page faults served');
  expect(await accessibilityViolations(page)).toEqual([]);
  await page.getByRole('button', { name: 'minor-faults' }).click();
  await expect(page.getByText('Added -e minor-faults.')).toBeVisible();
  await page.keyboard.press('Escape');
  await expect(field(page)).toHaveValue('perf stat -M PipelineL1 -e minor-faults');
  expect(await accessibilityViolations(page)).toEqual([]);
});
