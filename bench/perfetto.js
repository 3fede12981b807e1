import fs from 'node:fs';
import path from 'node:path';
import { preview } from 'vite';
import { withApp } from './support/app.js';
import { median } from './support/measure.js';
import { toPerfetto } from './support/to-perfetto.js';

/** For a page to finish what it loads by itself. */
const SETTLE_MS = 3000;

/** @typedef {{ url?: string, choose: (page: import('playwright').Page) => Promise<unknown>, track: string }} Viewer */

/**
 * From the click that asks for a file until a CPU's track is named on the page.
 * @param {import('./support/workspace.js').Workspace} workspace @param {Viewer} viewer @param {string} file
 */
const loadMs = (workspace, viewer, file) =>
  withApp(workspace, async ({ page, url: ours }) => {
    const url = viewer.url ?? ours;
    page.setDefaultTimeout(150_000);
    await page.route(
      ({ host }) => host !== new URL(url).host,
      (route) => route.abort(),
    );
    await page.goto(url);
    await page.waitForTimeout(SETTLE_MS);
    const start = performance.now();
    const [chooser] = await Promise.all([page.waitForEvent('filechooser'), viewer.choose(page)]);
    await chooser.setFiles(file);
    await page.waitForFunction((track) => document.body.innerText.includes(track), viewer.track, {
      polling: 50,
    });
    return performance.now() - start;
  });

/** @type {import('./support/workspace.js').Benchmark} */
export default async function perfetto(workspace) {
  const folder = process.env.PERFETTO_UI;
  if (!folder) throw new Error("Set PERFETTO_UI to a folder with a build of Perfetto's UI.");
  workspace.versions.add(`Perfetto ${fs.readdirSync(folder).find((name) => /^v\d/.test(name))}`);
  const report = workspace.outputOf('report.txt', [
    'trace-cmd',
    'report',
    '-t',
    '-R',
    '-i',
    workspace.traceDat(),
  ]);
  const [proto, text] = ['trace.pftrace', 'trace.txt'].map((name) =>
    path.join(workspace.scratch, name),
  );
  await toPerfetto(report, proto, text);
  const server = await preview({
    configFile: false,
    build: { outDir: folder },
    preview: { host: '127.0.0.1', port: 0 },
  });
  /** @type {Viewer[]} */
  const viewers = [
    {
      choose: (page) => page.getByRole('button', { name: /choose files/i }).dispatchEvent('click'),
      track: 'CPU 3',
    },
    {
      url: server.resolvedUrls?.local[0],
      choose: (page) =>
        page
          .locator('input[type=file]')
          .evaluate((input) => /** @type {HTMLElement} */ (input).click()),
      track: 'Cpu 3',
    },
  ];
  /** @param {string} file */
  async function both(file) {
    /** @type {number[][]} */
    const times = [[], []];
    for (let round = 0; round < workspace.rounds(3); round++)
      for (const [index, viewer] of viewers.entries())
        times[index].push(await loadMs(workspace, viewer, file));
    return { unit: /** @type {const} */ ('ms'), ours: median(times[0]), peer: median(times[1]) };
  }
  try {
    return [
      {
        work: "In Chromium, file to tracks, against Perfetto's UI on its own format",
        ...(await both(proto)),
        must: 0.1,
        aim: 0.05,
      },
      { work: 'The same on tracefs text', ...(await both(text)), must: 0.04, aim: 0.03 },
    ];
  } finally {
    await server.close();
  }
}
