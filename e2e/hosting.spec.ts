import { execSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import sirv from 'sirv';
import { copyLink } from './support/page';
import { tour, watch } from './support/tour';

async function listen(page, handle) {
  const server = http.createServer(handle).listen(0, '127.0.0.1');
  await once(server, 'listening');
  page.once('close', () => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

test('the site works under a sub-path, and asks for nothing but its own files', async ({
  page,
}) => {
  const folder = '/tools/perf%20loupe';
  const site = sirv('dist/app');
  const origin = await listen(page, (request, response) => {
    if (!request.url.startsWith(`${folder}/`)) return void response.writeHead(404).end();
    site(Object.assign(request, { url: request.url.slice(folder.length) }), response);
  });
  const seen = watch(page);
  await page.goto(`${origin}${folder}/`);
  await tour(page);
  expect(await copyLink(page)).toContain(`${origin}${folder}/#v=1`);

  const files = fs.readdirSync('dist/app', { recursive: true, encoding: 'utf8' });
  const own = ['', ...files].map((file) => `${origin}${folder}/${file}`);
  expect(seen.requests.filter((url) => !own.includes(url))).toEqual([]);
  expect(seen.complaints).toEqual([]);
});

test('neither the page nor a worker can reach another origin', async ({ page }) => {
  const other = await listen(page, (_, response) => response.end('No policy here.'));
  const tryToReach = (url) =>
    fetch(url, { mode: 'no-cors' }).then(
      () => 'reached',
      () => 'blocked',
    );
  await page.goto(other.replace('127.0.0.1', 'localhost'));
  expect(await page.evaluate(tryToReach, other)).toBe('reached');

  const starting = page.waitForEvent('worker');
  await page.goto('./#v=1&view=race');
  expect(await page.evaluate(tryToReach, other)).toBe('blocked');
  expect(await (await starting).evaluate(tryToReach, other)).toBe('blocked');
});

test('the single file works from disk with no network', async ({ page, context }) => {
  execSync('npm run build:single', { stdio: 'pipe' });
  expect(fs.readdirSync('dist/single')).toEqual(['perfloupe.html']);
  const address = pathToFileURL('dist/single/perfloupe.html').href;
  await context.setOffline(true);
  const seen = watch(page);
  await page.goto(address);
  await tour(page);
  await expect(page).toHaveURL(/view=race&step=/);
  await page.reload();
  await expect(page.getByText(/^Step (\d+) of \1$/)).toBeVisible();

  const fonts = await page.evaluate(() => [...document.fonts].map(({ status }) => status));
  expect(new Set(fonts)).toEqual(new Set(['loaded']));
  expect(seen.requests.filter((url) => !url.startsWith(address))).toEqual([]);
  expect(seen.complaints).toEqual([]);
  expect(fs.readFileSync('dist/single/perfloupe.html', 'utf8')).toContain('SIL Open Font License');
});
