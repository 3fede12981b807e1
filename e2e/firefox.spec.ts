import path from 'node:path';
import { expect, test } from '@playwright/test';
import puppeteer from 'puppeteer-core';
import { findFirefox } from '../scripts/browser.js';

// Playwright drives only its own build of Firefox, and Puppeteer the one that users have.
test('Firefox opens a packed perf.data, draws it, and follows a finding', async ({ baseURL }) => {
  test.skip(!findFirefox(), 'No Firefox is installed.');
  const browser = await puppeteer.launch({ browser: 'firefox', executablePath: findFirefox() });
  try {
    const page = await browser.newPage();
    const errors = [];
    page.on('pageerror', (error) => errors.push(error));
    await page.setViewport({ width: 1280, height: 720 });
    await page.goto(String(baseURL));
    await page.waitForSelector('::-p-text(Choose files)');
    // Headless Firefox dismisses a file dialog at once, so the file is dropped from an input of the test's own.
    const input = await page.evaluateHandle(() =>
      document.body.appendChild(Object.assign(document.createElement('input'), { type: 'file' })),
    );
    await input.uploadFile(path.resolve('public/samples/perf-sched-6.12.perf.data.xz'));
    await input.evaluate((element) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(element.files[0]);
      element.dispatchEvent(new DragEvent('drop', { dataTransfer, bubbles: true }));
    });
    await page.waitForSelector('[data-drawn=true]');
    await page.locator('ol[aria-label=Findings] button').click();
    await page.waitForSelector('::-p-text(Ended by)');
    expect(await page.$eval('main', (main) => main.textContent)).toContain(
      'Uninterruptible for 308 ms',
    );
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
  }
});
