import { withApp } from './support/app.js';
import { makeProfile, SAMPLES } from './support/make-profile.js';
import { inTurn, median, perfloupe } from './support/measure.js';

const USUAL_STACKS = 20_000;
const DRAGS = 9;
const FLAME = 'canvas[data-frames]';

/**
 * Runs in the page: from the next move of the pointer to the frame after the flame graph has changed.
 * @param {string} selector
 */
function watchRedraw(selector) {
  const panel = /** @type {Element} */ (
    document.querySelector(selector)?.closest('[role=tabpanel]')
  );
  const weight = () => panel.querySelector('strong')?.textContent;
  const before = weight();
  /** @type {Promise<number>} */
  const ms = new Promise((resolve) => {
    const onMove = async () => {
      const start = performance.now();
      while (weight() === before) await new Promise(requestAnimationFrame);
      resolve(performance.now() - start);
    };
    addEventListener('pointermove', () => void onMove(), { once: true, capture: true });
  });
  return { ms };
}

/** Drags ever longer ranges over the strip above the flame graph. @param {import('./support/workspace.js').Workspace} workspace @param {string} file */
const redrawMs = (workspace, file) =>
  withApp(
    workspace,
    async ({ page, url }) => {
      await page.goto(url);
      await page.locator(FLAME).waitFor({ timeout: 120_000 });
      await page.locator(`${FLAME}:not([data-frames="0"])`).waitFor({ timeout: 120_000 });
      const strip = await page.getByRole('img', { name: /^Weight over/ }).boundingBox();
      if (!strip) throw new Error('The Stacks tab has no strip.');
      const times = [];
      await page.mouse.move(strip.x + 2, strip.y + 4);
      await page.mouse.down();
      for (let drag = 1; drag <= DRAGS; drag++) {
        const watch = await page.evaluateHandle(watchRedraw, FLAME);
        await page.mouse.move(strip.x + (drag * strip.width) / (DRAGS + 1), strip.y + 4);
        times.push(await watch.evaluate(({ ms }) => ms));
      }
      return median(times);
    },
    [file],
  );

/** @type {import('./support/workspace.js').Benchmark} */
export default async function stacks(workspace) {
  workspace.uses('perf');
  const [usual, distinct] = [USUAL_STACKS, SAMPLES].map((count) =>
    workspace.made(`profile-${count}.data`, (file) => makeProfile(file, count)),
  );
  /** @param {string[]} args */
  const perf = (...args) => ['perf', ...args, '--no-inline', '-f', '-i', usual];
  const [ours, script, report, oursDistinct] = inTurn(
    [
      perfloupe('stacks', usual),
      perf('script'),
      perf('report', '--stdio'),
      perfloupe('stacks', distinct),
    ],
    workspace.rounds(1),
  );
  return [
    {
      work: '`stacks` on a million samples of 30 frames, against `perf script`',
      unit: 'ms',
      ours: ours.ms,
      peer: script.ms,
      must: 0.25,
    },
    {
      work: 'Its peak memory, against `perf report --stdio`',
      unit: 'MiB',
      ours: ours.peakMiB,
      peer: report.peakMiB,
      must: 1,
    },
    {
      work: 'The flame graph of a million samples follows a change of range',
      unit: 'ms',
      ours: await redrawMs(workspace, usual),
      must: 100,
    },
    { work: '`stacks` where all the million stacks differ', unit: 'ms', ours: oursDistinct.ms },
    {
      work: 'The same where all the stacks differ',
      unit: 'ms',
      ours: await redrawMs(workspace, distinct),
    },
  ];
}
