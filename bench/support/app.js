import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright';
import { launchOptions } from '../../scripts/browser.js';
import { CLI } from './measure.js';

/** @typedef {{ page: import('playwright').Page, url: string, peakMiB: () => Promise<number> }} App */

/** The most memory that any of the browser's tabs has held. @param {import('playwright').Browser} browser */
async function peakMiB(browser) {
  const session = await browser.newBrowserCDPSession();
  const { processInfo } = await session.send('SystemInfo.getProcessInfo');
  const peaks = processInfo
    .filter(({ type }) => type === 'renderer')
    .map(({ id }) => /VmHWM:\s*(\d+)/.exec(fs.readFileSync(`/proc/${id}/status`, 'utf8'))?.[1]);
  return Math.max(...peaks.map(Number)) / 1024;
}

/**
 * Serves the built app, and starts a new Chromium with an empty page.
 * @template T
 * @param {import('./workspace.js').Workspace} workspace
 * @param {(app: App) => Promise<T>} act
 * @param {string[]} served Files that the app opens by itself, with their symbols.
 */
export async function withApp(workspace, act, served = []) {
  const browser = await chromium.launch(launchOptions());
  const server = spawn(process.execPath, [CLI, ...served, '--no-open', '--port', '0']);
  try {
    workspace.versions.add(`Chromium ${browser.version()}`);
    const url = String(await once(server.stdout, 'data')).trim();
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    return await act({ page, url, peakMiB: () => peakMiB(browser) });
  } finally {
    server.kill();
    await browser.close();
  }
}

/** As the desktop does. @param {import('playwright').Page} page @param {string} file */
export async function dropFile(page, file) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path.resolve(file)], dragOperationsMask: 1 };
  for (const type of /** @type {const} */ (['dragEnter', 'dragOver', 'drop'])) {
    await session.send('Input.dispatchDragEvent', { type, x: 400, y: 20, data });
  }
}
