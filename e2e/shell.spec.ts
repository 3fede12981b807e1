import fs from 'node:fs';
import { expect, test } from '@playwright/test';
import { SAMPLE, serve } from '../test/support/command';
import { SCENARIOS } from '../test/support/scenarios';
import { accessibilityViolations, dropContent, linkOf, openView } from './support/page';
import { expectSampleOpen } from './support/tour';

const button = (page, name) => page.getByRole('button', { name, exact: true });
const currentView = (page) => page.locator('nav [aria-current=page]');
const details = (page) => page.getByRole('region', { name: 'Details' });
const alert = (page) => page.getByLabel('Messages').getByRole('alert');
const DEFAULT_VERDICT = 'Greedy fails, but the kernel places all 4 events';

const named = (name) => ({ ...SCENARIOS.assign, events: [{ name, general: [0] }] });

test('Back and Forward retrace views, examples and steps, and a reload keeps the place', async ({
  page,
}) => {
  await openView(page, 'Assignment');
  await button(page, 'Next backtrack').click();
  await button(page, 'Nothing fits').click();
  await expect(details(page)).not.toContainText(DEFAULT_VERDICT);
  await button(page, 'Races').click();
  await expect(page).toHaveURL(/view=race&s=/);

  await page.goBack();
  await expect(currentView(page)).toHaveText('Assignment');
  await expect(details(page)).not.toContainText(DEFAULT_VERDICT);
  await page.goBack();
  await expect(page.getByText('Step 10 of 20')).toBeVisible();
  await page.reload();
  await expect(page.getByText('Step 10 of 20')).toBeVisible();
  await page.goBack();
  await expect(currentView(page)).toHaveText('Trace');
  for (let entry = 0; entry < 3; entry++) await page.goForward();
  await expect(currentView(page)).toHaveText('Races');
});

for (const [why, script] of [
  ['missing', 'delete Navigator.prototype.clipboard'],
  ['refused', 'navigator.clipboard.writeText = () => Promise.reject(new Error("Denied"))'],
]) {
  test(`Share shows the link where the clipboard is ${why}`, async ({ page, browser }) => {
    await page.addInitScript(script);
    await openView(page, 'Assignment');
    await button(page, 'Next backtrack').click();
    await button(page, 'Share').click();
    const field = page.getByRole('textbox', { name: 'Text to copy' });
    await expect(field).toBeFocused();
    const link = await field.evaluate((area) =>
      area.value.slice(area.selectionStart, area.selectionEnd),
    );
    const fresh = await browser.newPage();
    await fresh.goto(link);
    await expect(fresh.getByText('Step 10 of 20')).toBeVisible();
    await fresh.close();
  });
}

test('saves a scenario as JSON and loads it, and a bad file loses nothing', async ({
  page,
}, testInfo) => {
  const scenario = named('<img src=x>');
  await page.goto(linkOf(scenario));
  const downloading = page.waitForEvent('download');
  await button(page, 'Save the scenario as JSON').click();
  const saved = await (await downloading).path();
  expect(JSON.parse(fs.readFileSync(saved, 'utf8'))).toEqual(scenario);

  await page.goto('about:blank');
  await page.goto('./');
  const choosing = page.waitForEvent('filechooser');
  await button(page, 'Open a trace or scenario').click();
  await (await choosing).setFiles(saved);
  await expect(button(page, 'Edit <img src=x>')).toBeVisible();

  await dropContent(page, testInfo, 'cut.json', JSON.stringify(named('cut')).slice(0, -3));
  await expect(alert(page)).toContainText('not valid JSON');
  await expect(button(page, 'Edit <img src=x>')).toBeVisible();

  const fromNotepad = Buffer.from(`\uFEFF${JSON.stringify(named('wide'))}\r\n`, 'utf16le');
  await dropContent(page, testInfo, 'notepad.txt', fromNotepad);
  await expect(button(page, 'Edit wide')).toBeVisible();
  await expect(alert(page)).toBeHidden();
  await page.keyboard.press('Control+z');
  await expect(button(page, 'Edit <img src=x>')).toBeVisible();
});

test('a damaged or newer link gets a message, and the example or what was open', async ({
  page,
}) => {
  const link = linkOf(named('mine'));
  await page.goto(link.slice(0, -9));
  await expect(alert(page)).toContainText('This link is damaged');
  await expect(details(page)).toContainText(DEFAULT_VERDICT);

  await page.goto(link);
  await expect(button(page, 'Edit mine')).toBeVisible();
  await expect(alert(page)).toBeHidden();
  await page.goto(link.replace('v=1', 'v=2'));
  await expect(alert(page)).toContainText('version 2, from a newer perfloupe');
  await expect(button(page, 'Edit mine')).toBeVisible();

  await page.keyboard.press('?');
  await expect(page.getByRole('dialog', { name: 'Help and keys' })).toBeVisible();
  expect(await accessibilityViolations(page)).toEqual([]);
});

test('a trace from the command line survives a reload, and Back leaves it', async ({ page }) => {
  const { url, stop } = await serve([SAMPLE]);
  try {
    await page.goto(url.href);
    await expectSampleOpen(page);
    await expect(page).toHaveURL(/view=trace&s=/);
    await page.reload();
    await expectSampleOpen(page);
    await page.goBack();
    await expect(page.getByRole('button', { name: 'A busy scheduler' })).toBeVisible();
  } finally {
    await stop();
  }
});

test('the search that record --pid puts in the address picks that process', async ({ page }) => {
  const { url, stop } = await serve([SAMPLE]);
  try {
    await page.goto(`${url.href}&search=195`);
    await expect(page.getByPlaceholder('Search names or tids')).toHaveValue('195');
    await expect(page.getByRole('tabpanel').getByText('pool-1-thread-1').last()).toBeVisible();
  } finally {
    await stop();
  }
});

test('the address of a command that has ended says so', async ({ page }) => {
  await page.goto('./#open=an-earlier-key');
  await expect(alert(page)).toContainText('Run the command again');
});

/** Opens the Assignment view, and has its worker call `fault` on the next question. */
async function withFaultyWorker(page, fault) {
  await page.goto(linkOf(SCENARIOS.assign));
  await expect(details(page)).toContainText(DEFAULT_VERDICT);
  // The first worker reads links.
  await page.workers()[1].evaluate(`addEventListener('message', ${fault})`);
  await button(page, 'No overlap flag').click();
}

const NEVER_ENDS = '() => { for (;;); }';

test('a long computation can be cancelled, and the next edit runs', async ({ page }) => {
  await withFaultyWorker(page, NEVER_ENDS);
  await button(page, 'Cancel').click();
  await expect(page.getByText('Cancelled.')).toBeVisible();
  await button(page, 'Undo').click();
  await button(page, 'Redo').click();
  await expect(details(page)).toContainText('0x02E has no overlap flag');
});

test('cancelling frees another view that waited', async ({ page }) => {
  await withFaultyWorker(page, NEVER_ENDS);
  await button(page, 'Sampling ring').click();
  await expect(button(page, 'The hardware beats the swap')).toBeVisible();
  await button(page, 'Cancel').click();
  await expect(page.getByText(/^Step 0 of [1-9]/)).toBeVisible();
});

test('a worker that dies is replaced, and its question is answered', async ({ page }) => {
  await withFaultyWorker(page, '() => { self.postMessage = () => {}; throw new Error("Dead"); }');
  await expect(details(page)).toContainText('0x02E has no overlap flag');
});
