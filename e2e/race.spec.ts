import { expect, test } from '@playwright/test';
import { accessibilityViolations, linkOf, openSharedLink, openView } from './support/page';

const button = (page, name) => page.getByRole('button', { name });
const details = (page) => page.getByRole('region', { name: 'Details' });

async function move(page, moves: string) {
  for (const [made, actor] of Array.from(moves).entries()) {
    await button(page, `Move ${actor}`).click();
    await expect(button(page, `Step ${made + 1}: ${actor}`)).toBeVisible();
  }
}

test('the wakeup race, by hand and through a link', async ({ page }) => {
  await page.goto(linkOf({ version: 1, kind: 'race', race: 'wakeup-state', fixed: false }));
  await expect(details(page)).toContainText('22 of the 111 interleavings go wrong');
  await button(page, 'Start by hand').click();
  await expect(page.getByText('Step 0 of 0')).toBeVisible();
  await move(page, 'AAABBBBAA');
  await expect(page.getByText('sched_switch prev_state=R')).toBeVisible();
  await expect(page.getByTitle('runnable: wrong')).toBeVisible();
  await expect(page.getByRole('group', { name: 'CPU B' })).toContainText(
    'Blocked: Task p is on CPU A until A6',
  );
  expect(await accessibilityViolations(page)).toEqual([]);

  const fresh = await openSharedLink(page);
  await expect(details(fresh)).toContainText('records R for a task that slept');
  await fresh.getByRole('switch', { name: 'Upstream fix' }).check();
  await expect(details(fresh)).toContainText('none of the 111 interleavings goes wrong');
  await expect(fresh.getByText('sched_switch prev_state=S')).toBeVisible();
});

for (const [title, harm, cure] of [
  ['An s390 alert', 'an alert that is behind the hardware', 'reports a full buffer'],
  ['A thread freed', 'T was freed between the read', 'nothing points at it'],
]) {
  test(`${title}: Explore plays the harm, and the fix removes it`, async ({ page }) => {
    await openView(page, 'Races');
    await button(page, title).click();
    await button(page, 'Speed').dblclick();
    await button(page, 'Explore').click();
    await expect(details(page)).toContainText(harm);
    expect(await accessibilityViolations(page)).toEqual([]);
    await page.getByRole('switch', { name: 'Upstream fix' }).check();
    await expect(details(page)).toContainText('With the fix, none of the');
    await expect(details(page)).toContainText(cure);
  });
}

test('decodes a prev_state', async ({ page }) => {
  await openView(page, 'Races');
  await page.getByLabel('prev_state value').fill('0x80');
  await expect(page.getByText('Idle kernel thread')).toBeVisible();
  await expect(page.getByRole('row', { name: 'until Aug 2023' })).toContainText('shown as W');
  await page.getByLabel('Kernel').selectOption('4.15 to 4.19.7');
  await expect(page.getByText('Parked kernel thread')).toBeVisible();
});

test('quick keys are all made, the fix gives the run back, and another race stops Explore', async ({
  page,
}) => {
  await openView(page, 'Races');
  await button(page, 'An s390 alert').click();
  await button(page, 'Start by hand').click();
  await page.evaluate(() => {
    for (const key of 'aabaa') dispatchEvent(new KeyboardEvent('keydown', { key }));
  });
  const moves = page.getByRole('button', { name: /^Step \d/ });
  const own = ['A1', 'A2', 'A3', 'A4', 'B1'];
  await expect(moves).toHaveText(own);
  const fix = page.getByRole('switch', { name: 'Upstream fix' });
  await fix.check();
  await expect(details(page)).toContainText('With the fix');
  await fix.dblclick();
  await fix.click();
  await expect(fix).not.toBeChecked();
  await expect(moves).toHaveText(own);

  await button(page, 'A thread freed').click();
  await button(page, 'Explore').click();
  await expect(button(page, 'Pause')).toBeVisible();
  await button(page, 'An s390 alert').click();
  await expect(moves).toHaveText(own);
  await button(page, 'A sleep recorded as R').click();
  await expect(page.getByText('Step 0 of 12')).toBeVisible();
  await expect(button(page, 'Pause')).toHaveCount(0);
});
