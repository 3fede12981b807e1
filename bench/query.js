import { dropFile, withApp } from './support/app.js';
import { median } from './support/measure.js';

const GROUPED = 'SELECT name, cpu, count(*) AS n FROM events GROUP BY ALL';

/** From the key to the rows on screen. @param {import('playwright').Page} page @param {string} sql */
async function answerMs(page, sql) {
  await page.getByRole('textbox', { name: 'SQL' }).fill(sql);
  const begun = performance.now();
  await page.keyboard.press('Control+Enter');
  await page.waitForFunction(() => /rows? in \d/.test(document.body.textContent));
  return performance.now() - begun;
}

/** @param {import('./support/workspace.js').Workspace} workspace */
const visit = (workspace) =>
  withApp(workspace, async ({ page, url }) => {
    await page.goto(url, { waitUntil: 'networkidle' });
    await dropFile(page, workspace.perfData());
    await page.getByRole('tab', { name: 'SQL' }).click();
    return {
      start: await answerMs(page, 'SELECT 1'),
      first: await answerMs(page, GROUPED),
      next: await answerMs(page, `${GROUPED} ORDER BY n`),
    };
  });

/** @type {import('./support/workspace.js').Benchmark} */
export default async function query(workspace) {
  /** @type {Awaited<ReturnType<typeof visit>>[]} */
  const visits = [];
  for (let round = 0; round < workspace.rounds(5); round++) visits.push(await visit(workspace));
  /** @param {string} work @param {keyof typeof visits[0]} figure */
  const row = (work, figure) => ({
    work,
    unit: /** @type {const} */ ('ms'),
    ours: median(visits.map((one) => one[figure])),
  });
  return [
    row('In Chromium, SQL starts and answers `SELECT 1`', 'start'),
    {
      ...row('A first grouped query over all events, which builds the table', 'first'),
      must: 1000,
    },
    { ...row('The next grouped query over them', 'next'), must: 1000 },
  ];
}
