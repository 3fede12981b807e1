// Lets `npm start`, `npm test` and `npm pack` work on a fresh clone. It runs before any package is installed.
import { execSync, spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

/** @typedef {Record<string, { version?: string, optional?: boolean }>} Packages */

/** @param {string} command */
const run = (command) => execSync(command, { stdio: ['ignore', 2, 2] });

/** @param {string} lockfile */
function packagesIn(lockfile) {
  /** @type {unknown} */
  const lock = existsSync(lockfile) ? JSON.parse(readFileSync(lockfile, 'utf8')) : { packages: {} };
  return /** @type {{ packages: Packages }} */ (lock).packages;
}

function packagesAreCurrent() {
  const installed = packagesIn('node_modules/.package-lock.json');
  return Object.entries(packagesIn('package-lock.json')).every(
    ([folder, { version, optional }]) =>
      folder === '' || optional || installed[folder]?.version === version,
  );
}

async function installTestPrograms() {
  const { findBrowser, findFirefox } = await import('./browser.js');
  if (process.getuid?.() === 0 && existsSync('/etc/debian_version')) {
    // Chromium's shell draws the same pages, but builds no window with toolbars for each test.
    const missing = [
      !findBrowser() && 'chromium-headless-shell',
      !findFirefox() && 'firefox-esr',
      spawnSync('perf', ['--version']).status !== 0 && 'linux-perf',
    ];
    const packages = missing.filter(Boolean).join(' ');
    if (packages)
      run(`apt-get update && DEBIAN_FRONTEND=noninteractive apt-get install -y ${packages}`);
  } else if (!findBrowser()) {
    run('npx playwright install chromium');
  }
}

// `npm install --global` hands its settings down to this script.
if (!packagesAreCurrent()) {
  run('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund');
}
if (process.argv.includes('--browser')) await installTestPrograms();
