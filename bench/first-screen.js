import fs from 'node:fs';
import { gzipSync } from 'node:zlib';
import { withApp } from './support/app.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function firstScreen(workspace) {
  return withApp(workspace, async ({ page, url }) => {
    /** @type {Set<string>} */
    const paths = new Set();
    page.context().on('request', (request) => paths.add(new URL(request.url()).pathname));
    await page.goto(url, { waitUntil: 'networkidle' });
    const bytes = [...paths]
      .filter((path) => path.endsWith('.js'))
      .map((path) => gzipSync(fs.readFileSync(new URL(`../dist/app${path}`, import.meta.url))))
      .reduce((sum, { length }) => sum + length, 0);
    const work = 'JavaScript for the first screen, gzipped';
    return [{ work, unit: 'kB', ours: bytes / 1000, must: 200, aim: 120 }];
  });
}
