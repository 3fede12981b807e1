import { expect, test } from '@playwright/test';
import { openView } from './support/page';

/** The fields of which some part lies under the hint. */
function coveredFields(hint) {
  const box = hint.getBoundingClientRect();
  return [...document.querySelectorAll('input, select, textarea')]
    .filter((field) => {
      const { left, right, top, bottom } = field.getBoundingClientRect();
      return left < box.right && right > box.left && top < box.bottom && bottom > box.top;
    })
    .map((field) => field.outerHTML.slice(0, 120));
}

for (const view of ['Counters', 'Assignment', 'Sampling ring', 'Thread table', 'Races']) {
  test(`no focused term's hint covers a field in ${view}`, async ({ page }) => {
    await openView(page, view);
    await expect(page.getByText(/^Step \d+ of [1-9]/)).toBeVisible();
    const terms = await page.locator('span[tabindex="0"][data-state]:visible').all();
    expect(terms.length).toBeGreaterThan(0);
    const hint = page.locator('[data-radix-popper-content-wrapper]');
    for (const term of terms) {
      await term.scrollIntoViewIfNeeded();
      await term.focus();
      await expect(hint).toBeInViewport({ ratio: 1 });
      expect.soft(await hint.evaluate(coveredFields), await term.innerText()).toEqual([]);
      await term.blur();
      await expect(hint).toHaveCount(0);
    }
  });
}
