import { defineConfig } from '@playwright/test';
import { launchOptions } from './scripts/browser.js';

const port = process.env.PERFLOUPE_TEST_PORT ?? '4517';
const baseURL = `http://127.0.0.1:${port}/`;

export default defineConfig({
  testDir: 'e2e',
  forbidOnly: true,
  workers: 2,
  timeout: 90_000,
  expect: { timeout: 20_000 },
  reporter: 'list',
  use: {
    baseURL,
    viewport: { width: 1280, height: 720 },
    permissions: ['clipboard-read', 'clipboard-write'],
    launchOptions: launchOptions(),
  },
  webServer: { command: `node dist/cli/perfloupe.js --no-open --port ${port}`, url: baseURL },
});
