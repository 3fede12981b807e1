import { expect, test } from '@playwright/test';
import { accessibilityViolations, dropPaths, openSharedLink } from './support/page';

const TRACE = 'public/samples/perf-sched-6.12.perf.data.xz';

test('a trace too large for memory is offered in part, and a link keeps the part', async ({
  page,
}) => {
  // Half of this holds 2,700 events.
  await page.addInitScript(() =>
    Object.defineProperty(navigator, 'deviceMemory', { value: 0.0003 }),
  );
  await page.goto('./');
  await dropPaths(page, TRACE);
  const dialog = page.getByRole('dialog');
  await expect(dialog).toContainText(/This trace has .* limit .*2,700/);
  expect(await accessibilityViolations(page)).toEqual([]);

  const loadRange = async (from, to) => {
    await dialog.getByLabel('From, in seconds').fill(from);
    await dialog.getByLabel('To, in seconds').fill(to);
    await dialog.getByRole('button', { name: 'Load this part' }).click();
  };
  await loadRange('0,1', '');
  await expect(dialog).toContainText('Give seconds with a point');
  await loadRange('500', '');
  await expect(dialog).toContainText('no events from 500 s to the end');
  await dialog.getByRole('switch', { name: 'Scheduler events only' }).check();
  await loadRange('0.1', '0.2');
  const part = { name: 'Part only' };
  const loaded = /scheduler events from 0.1 s to 0.2 s/;
  await expect(page.getByRole('button', part)).toHaveAttribute('title', loaded);

  const receiver = await openSharedLink(page);
  await expect(receiver.getByText('perf-sched-6.12.perf.data.xz').first()).toBeVisible();
  await dropPaths(receiver, TRACE);
  await expect(receiver.getByRole('button', part)).toHaveAttribute('title', loaded);

  await receiver.getByRole('button', part).click();
  await receiver.getByLabel('From, in seconds').clear();
  await receiver.getByLabel('To, in seconds').clear();
  await receiver.getByRole('switch', { name: 'Scheduler events only' }).uncheck();
  await receiver.getByRole('button', { name: 'Load all' }).click();
  await expect(receiver.getByRole('button', part)).toBeHidden();
});
