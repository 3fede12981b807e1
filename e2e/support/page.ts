import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import AxeBuilder from '@axe-core/playwright';
import { expect } from '@playwright/test';

/** The address of a scenario, relative to the app, as `perfloupe link` makes it. */
export function linkOf(scenario) {
  const input = JSON.stringify(scenario);
  const link = execFileSync('node', ['dist/cli/perfloupe.js', 'link', '-'], { input });
  return `./${new URL(link.toString()).hash}`;
}

/** Types a number digit by digit over what a field holds, and leaves it uncommitted. */
export async function typeNumber(scope, name, digits) {
  const field = scope.getByRole('spinbutton', { name, exact: true });
  await field.selectText();
  await field.pressSequentially(digits);
}

export const showView = (page, title) =>
  page.getByRole('navigation').getByRole('button', { name: title }).click();

export const expectFocusKept = (page) => expect(page.locator('body :focus')).toHaveCount(1);

export async function openView(page, title) {
  await page.goto('./');
  await page.getByRole('navigation').getByRole('button', { name: title }).click();
}

/** Clicks Share, and returns the link that it copied. */
export async function copyLink(page) {
  await page.getByRole('button', { name: 'Share' }).click();
  await expect(page.getByText('Link copied')).toBeVisible();
  return page.evaluate(() => navigator.clipboard.readText());
}

/** Opens the page's shared link in a browser context that knows nothing of it. */
export async function openSharedLink(page) {
  const link = await copyLink(page);
  const context = await page.context().browser().newContext();
  page.once('close', () => context.close());
  const fresh = await context.newPage();
  await fresh.goto(link);
  return fresh;
}

/** Drops files or folders on the page, as the desktop does. */
export async function dropPaths(page, ...paths) {
  await page.getByRole('navigation').waitFor();
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: paths.map((name) => path.resolve(name)), dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop']) {
    await session.send('Input.dispatchDragEvent', { type, x: 400, y: 20, data });
  }
}

export async function dropContent(page, testInfo, name, content) {
  fs.writeFileSync(testInfo.outputPath(name), content);
  await dropPaths(page, testInfo.outputPath(name));
}

/** What axe finds wrong, in light and dark. */
export async function accessibilityViolations(page) {
  const found = [];
  for (const colorScheme of ['dark', 'light']) {
    await page.emulateMedia({ colorScheme, reducedMotion: 'reduce' });
    // Legacy mode opens no second page. The themes differ only in colour, so one pass checks the rest.
    const axe = new AxeBuilder({ page }).setLegacyMode();
    if (colorScheme === 'dark') axe.withRules(['color-contrast', 'link-in-text-block']);
    const { violations } = await axe.analyze();
    for (const { id, nodes } of violations) {
      found.push(
        ...nodes.map(
          ({ html, failureSummary }) => `${colorScheme} ${id}: ${html} ${failureSummary}`,
        ),
      );
    }
  }
  return found;
}
