import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { expect, test } from '@playwright/test';
import sirv from 'sirv';
import { accessibilityViolations, openSharedLink } from './support/page';
import { watch } from './support/tour';

test('SQL completes, runs, cancels, leads to the timeline, and is shared unrun', async ({
  page,
}) => {
  // A static host, under a sub-path. It sends no policy, so only DuckDB's own settings confine it.
  const site = sirv('dist/app');
  const asked = [];
  const server = http.createServer((request, response) => {
    asked.push(request.url);
    site(Object.assign(request, { url: request.url.slice('/sub'.length) }), response);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  page.once('close', () => server.close().closeAllConnections());
  const base = `http://127.0.0.1:${server.address().port}/sub/`;
  const seen = watch(page);
  await page.goto(base);
  await page.getByRole('button', { name: 'A busy scheduler' }).click();
  await page.getByRole('tab', { name: 'SQL' }).waitFor();
  expect(asked.filter((url) => /duckdb|sql|Query/.test(url))).toEqual([]);

  await page.getByRole('tab', { name: 'SQL' }).click();
  const editor = page.getByRole('textbox', { name: 'SQL' });
  const result = page.getByRole('grid', { name: 'Result' });
  const run = async (sql) => {
    await editor.fill(sql);
    await editor.press('Control+Enter');
  };
  await editor.pressSequentially('select count(*) as n from sched_swi');
  await expect(page.getByRole('listbox').getByRole('option').first()).toContainText('sched_switch');
  await editor.press('Tab');
  await expect(editor).toContainText('sched_switch');
  await editor.press('Control+Enter');
  await expect(result.getByRole('gridcell')).toHaveText(/^\d[\d,]+$/, { timeout: 30_000 });

  for (const sql of [
    `from read_text('${base}outside.txt')`,
    `from read_parquet('${base}outside.parquet')`,
    `install json from '${base}outside'; load json`,
    `load '${base}outside.duckdb_extension'`,
  ]) {
    await run(sql);
    await expect(page.getByRole('alert')).toContainText(/disabled|loads no extensions/);
  }
  expect(asked.filter((url) => /outside|none/.test(url))).toEqual([]);

  const workers = page.workers().length;
  await run('select sum(hash(range)) from range(1e15::bigint)');
  await page.getByRole('button', { name: 'Cancel' }).click();
  await expect(page.getByText('Cancelled.')).toBeVisible();
  await expect.poll(() => page.workers().length).toBe(workers - 1);

  await page.getByRole('button', { name: 'Longest waits for a CPU' }).click();
  await expect(result.getByRole('row').nth(1)).toBeVisible({ timeout: 30_000 });
  expect(await accessibilityViolations(page)).toEqual([]);
  const saving = page.waitForEvent('download');
  await page.getByRole('button', { name: 'Export the result as CSV' }).click();
  const lines = fs.readFileSync(await (await saving).path(), 'utf8').split('\n');
  expect([lines[0], lines.length]).toEqual(['begin_ns,duration_ns,tid,comm,state', 102]);
  await result.getByRole('row').nth(1).click();
  await expect(page.getByRole('tabpanel', { name: 'Selection' })).toContainText(
    lines[1].split(',')[2],
  );

  await page.getByRole('button', { name: 'Event rate' }).click();
  await page.getByRole('button', { name: 'Add as track' }).click();
  await expect(page.getByRole('button', { name: /^events_in_10ms/ }).first()).toBeVisible();
  expect(seen.requests.filter((url) => !url.startsWith(base))).toEqual([]);
  expect(seen.complaints).toEqual([]);

  const shared = await openSharedLink(page);
  await expect(shared.getByRole('textbox', { name: 'SQL' })).toContainText('events_in_10ms');
  await expect(shared.getByText('Choose an example')).toBeVisible();
});
