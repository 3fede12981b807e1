import { expect, test } from '@playwright/test';
import { RELEASED } from '../test/support/released';
import { watch } from './support/tour';

/** What shows that a link has arrived. The unit tests decode all the others. */
const SIGNS = {
  'v1/assign-overlap': 'Step 2 of 20',
  'v1/stat': /Observed.*mine\.replacement/,
  'v1/ring-script': 'Step 2 of',
  'v1/threads-script': 'Step 2 of',
  'v1/race-wakeup-state': 'Step 2 of',
  'v1/trace-sample': /pool-1-thread-1\s*207 in process/,
  'v1/trace-locks': /trace\.dat · /,
};

for (const [name, sign] of Object.entries(SIGNS)) {
  test(`the released link ${name} opens`, async ({ page }) => {
    const seen = watch(page);
    await page.goto(`./#${RELEASED.find((one) => one.name === name).fragment}`);
    await expect(page.getByRole('main')).toContainText(sign);
    await expect(page.getByRole('alert')).toHaveCount(0);
    expect(seen.complaints).toEqual([]);
  });
}
