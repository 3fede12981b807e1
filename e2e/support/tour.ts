import { expect } from '@playwright/test';

const MODEL_VIEWS = ['Counters', 'Assignment', 'Sampling ring', 'Thread table', 'Races'];

/** The sample from `perf sched record` is open. */
export async function expectSampleOpen(page) {
  await expect(page.getByRole('main')).toContainText(/3\.30 s.*4 CPUs/);
  await expect(page.getByRole('grid').getByRole('row').nth(1)).toBeVisible();
}

/** Opens a sample trace, then shows every model and plays it to its end. */
export async function tour(page) {
  await page.getByRole('button', { name: 'A busy scheduler' }).click();
  await expectSampleOpen(page);
  for (const tab of await page.getByRole('tab').all()) await tab.click();
  for (const name of MODEL_VIEWS) {
    await page.getByRole('navigation').getByRole('button', { name }).click();
    await expect(page).toHaveTitle(new RegExp(name));
    await expect(page.getByText(/^Step \d+ of [1-9]/)).toBeVisible();
    await page.getByRole('button', { name: 'Last step' }).click();
  }
}

/** Every address that the page or its workers ask for, and every complaint that they make. */
export function watch(page) {
  const seen = { requests: [], complaints: [] };
  page.context().on('request', (request) => {
    if (!/^(data|blob):/.test(request.url())) seen.requests.push(request.url());
  });
  page.on('pageerror', (error) => seen.complaints.push(error.message));
  page.on('console', (line) => line.type() === 'error' && seen.complaints.push(line.text()));
  return seen;
}
