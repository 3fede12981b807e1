import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from '@playwright/test';
import { SAMPLE, scratchFolder, startServer } from '../test/support/command';
import { expectSampleOpen } from './support/tour';

test.describe.configure({ timeout: 300_000 });

const IGNORED = /^(\.git|node_modules|dist|test|test-results|playwright-report)$/;
/** As in a new terminal: `npm test` leaves its own settings and tools in the environment. */
const env = {
  ...Object.fromEntries(
    Object.entries(process.env).filter(
      ([name]) => !/^npm_(package|lifecycle|config_local)/.test(name),
    ),
  ),
  PATH: process.env.PATH.split(path.delimiter)
    .filter((folder) => !folder.includes('node_modules'))
    .join(path.delimiter),
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
};
const run = (cwd, command, ...args) =>
  String(execFileSync(command, args, { cwd, env, stdio: 'pipe' }));

let scratch;
let clone;
let removeScratch;

/** A repository of what is in this checkout now, with nothing installed or built. */
test.beforeAll(() => {
  scratch = scratchFolder((remove) => (removeScratch = remove));
  clone = path.join(scratch, 'clone');
  fs.cpSync('.', clone, { recursive: true, filter: (name) => !IGNORED.test(name) });
  run(clone, 'git', 'init');
  run(clone, 'git', 'add', '.');
  const settings = ['user.name=test', 'user.email=test@example.org', 'commit.gpgsign=false'];
  run(clone, 'git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-nm', 'All');
  fs.copyFileSync(SAMPLE, path.join(scratch, 'trace.dat'));
});
test.afterAll(() => removeScratch());

async function expectItOpensTheTrace(page, cwd, command, ...args) {
  // Stands in for the desktop, and notes the address that it is asked to open.
  const desktop = fs.mkdtempSync(path.join(scratch, 'desktop-'));
  const opened = path.join(desktop, 'opened');
  for (const opener of ['xdg-open', 'open']) {
    fs.writeFileSync(path.join(desktop, opener), `#!/bin/sh\necho "$1" >"${opened}"\n`, {
      mode: 0o755,
    });
  }
  fs.writeFileSync(opened, '');
  const PATH = desktop + path.delimiter + env.PATH;
  const { url, stop } = await startServer(command, [...args, '--port', '0'], {
    cwd,
    env: { ...env, PATH },
  });
  try {
    const address = () => fs.readFileSync(opened, 'utf8').trim();
    await expect.poll(address).toMatch(/^file:/);
    await page.goto(address());
    await expect(page).toHaveURL(({ origin }) => origin === url.origin);
    await expectSampleOpen(page);
  } finally {
    await stop();
  }
}

const sample = (name) => path.resolve('public/samples', name);

/** Those that need a file beside the command's own: a thread, the demangler, DuckDB or the viewer. */
function expectTheCommandsWork(prefix) {
  const perfloupe = (...args) => run(scratch, `${prefix}/bin/perfloupe`, ...args);
  const [before, after] = ['before', 'lock'].map((name) => sample(`serve-${name}-6.12.tar.xz`));
  expect(perfloupe('compare', before, after)).toContain('the futex that indexer holds');
  expect(perfloupe('stacks', sample('profile-6.12.tar.xz'))).toMatch(/;main;.*::/);
  expect(perfloupe('query', 'select 6 * 7 as answer', 'trace.dat', '--csv')).toMatch(/answer\s+42/);
  perfloupe('cut', 'trace.dat', '--from', '0', '--to', '1', '-o', `${prefix}.html`);
  expect(fs.statSync(path.join(scratch, `${prefix}.html`)).size).toBeGreaterThan(1e6);
  expect(perfloupe('counters', '--cpu', 'skylake', '-e', 'cycles')).toContain('100.00%');
}

test('npm start installs, builds and opens the trace that it is given', async ({ page }) => {
  await expectItOpensTheTrace(page, clone, 'npm', 'start', '--', '../trace.dat');
});

test('npm run dev serves the app, and takes up an edit without a reload', async ({ page }) => {
  const args = ['run', 'dev', '--', '--host', '127.0.0.1'];
  const { url, stop } = await startServer('npm', args, {
    cwd: clone,
    env: { ...env, NO_COLOR: '1' },
  });
  try {
    await page.goto(`${url.href}#v=1&view=assign`);
    await expect(page.getByText('Step 0 of 20')).toBeVisible({ timeout: 60_000 });
    await page.evaluate(() => (document.body.dataset.kept = 'yes'));
    fs.appendFileSync(path.join(clone, 'src/ui/kit/theme.css'), 'body { tab-size: 3; }\n');
    await expect(page.locator('body[data-kept]')).toHaveCSS('tab-size', '3');
  } finally {
    await stop();
  }
});

test('the tarball installs a command that works', async ({ page }) => {
  const tarball = run(clone, 'npm', 'pack', '--pack-destination', scratch)
    .trim()
    .split('\n')
    .at(-1);
  run(scratch, 'npm', 'install', '--global', '--prefix', 'global', `./${tarball}`);
  expectTheCommandsWork('global');
  await expectItOpensTheTrace(page, scratch, 'global/bin/perfloupe', 'trace.dat');
});

test('a git URL installs a command that works', async ({ page }) => {
  const from = `git+${pathToFileURL(clone).href}`;
  run(scratch, 'npm', 'install', '--global', '--install-links', '--prefix', 'from-git', from);
  expectTheCommandsWork('from-git');
  await expectItOpensTheTrace(page, scratch, 'from-git/bin/perfloupe', 'trace.dat');
});
