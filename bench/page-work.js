import fs from 'node:fs';
import { dropFile, withApp } from './support/app.js';
import { median } from './support/measure.js';
import { lockChain } from './support/shape-list.js';

const CHAIN_DEPTH = 30_000;
const ABSENT_WORDS = ['nowhere', 'missing', 'quartz'];

/** @param {import('./support/workspace.js').Workspace} workspace */
const searchMs = (workspace) =>
  withApp(workspace, async ({ page, url }) => {
    await page.goto(url);
    await dropFile(page, workspace.perfData());
    await page.getByRole('tab', { name: 'Events' }).click();
    const [search, verdict] = [
      page.getByLabel('Search events'),
      page.getByText('No event matches'),
    ];
    const times = [];
    for (const word of ABSENT_WORDS) {
      const start = performance.now();
      await search.fill(word);
      await page.waitForFunction(() => document.body.textContent.includes('No event matches'));
      times.push(performance.now() - start);
      await search.fill('');
      await verdict.waitFor({ state: 'hidden' });
    }
    return median(times);
  });

/** @param {import('./support/workspace.js').Workspace} workspace */
const chainPeakMiB = (workspace) =>
  withApp(workspace, async ({ page, url, peakMiB }) => {
    await page.goto(url);
    await dropFile(
      page,
      workspace.made('chain.txt', (file) =>
        fs.writeFileSync(file, [...lockChain(CHAIN_DEPTH)].join('')),
      ),
    );
    await page.getByRole('tab', { name: 'Locks' }).click();
    await page
      .getByText(/29,9\d\d more locks/)
      .first()
      .waitFor();
    return peakMiB();
  });

/** @type {import('./support/workspace.js').Benchmark} */
export default async function pageWork(workspace) {
  return [
    {
      work: 'A search of Events in perf.data for a word that matches nothing',
      unit: 'ms',
      ours: await searchMs(workspace),
      must: 1000,
      aim: 200,
    },
    // 400 MB.
    {
      work: "A lock chain 30,000 deep: the tab's peak memory",
      unit: 'MiB',
      ours: await chainPeakMiB(workspace),
      must: 381,
    },
  ];
}
