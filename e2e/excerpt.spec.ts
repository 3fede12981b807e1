import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { accessibilityViolations, dropPaths } from './support/page';

const NOTE = 'Why so slow? </script><img src=x> & more';

async function save(page, testInfo, form, name) {
  const dialog = page.getByRole('dialog', { name: 'Save an excerpt' });
  await dialog.getByText(form, { exact: true }).click();
  const download = page.waitForEvent('download');
  await dialog.getByRole('button', { name: 'Save', exact: true }).click();
  await (await download).saveAs(testInfo.outputPath(name));
  return testInfo.outputPath(name);
}

test('a finding is handed over as a page that opens offline, and on from there', async ({
  page,
  context,
}, testInfo) => {
  const openDialog = () => page.getByRole('button', { name: 'Save an excerpt' }).click();
  const note = page.getByRole('complementary', { name: "The sender's note" });
  await page.goto('./');
  await page.getByRole('button', { name: 'A lock chain and a deadlock' }).click();
  await page.getByRole('list', { name: 'Findings' }).getByText('config_mutex').first().click();
  await openDialog();
  await expect(page.getByRole('region', { name: 'What is inside' })).toContainText(/lock waits/);
  await page.getByRole('textbox', { name: 'Note' }).fill(NOTE);
  expect(await accessibilityViolations(page)).toEqual([]);
  const first = await save(page, testInfo, 'HTML page', 'first.html');

  await context.setOffline(true);
  await page.goto(pathToFileURL(first).href);
  await expect(note).toContainText(NOTE);
  await expect(page.getByRole('tab', { name: 'Locks' })).toHaveAttribute('aria-selected', 'true');
  await expect(page.getByText('config_mutex').first()).toBeVisible();
  await page.getByRole('tab', { name: 'Threads' }).click();
  const address = page.url();
  await expect(page).not.toHaveURL(address);
  await page.reload();
  await expect(page.getByRole('tab', { name: 'Threads' })).toHaveAttribute('aria-selected', 'true');

  await openDialog();
  await page.getByRole('switch', { name: 'Replace names' }).check();
  const second = await save(page, testInfo, 'HTML page', 'second.html');
  expect(fs.statSync(second).size).toBeLessThan(1.1 * fs.statSync(first).size);
  await page.goto(pathToFileURL(second).href);
  await expect(note).toContainText('Why so slow?');
  await expect(page.getByText('config reload')).toHaveCount(0);

  await openDialog();
  await dropPaths(page, await save(page, testInfo, '.perfloupe', 'third.perfloupe'));
  await expect(page.getByRole('heading', { name: 'third.perfloupe' })).toBeVisible();
});
