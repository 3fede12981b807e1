import { dropFile, withApp } from './support/app.js';
import { costOf, median, percentile, perfloupe } from './support/measure.js';
import { pageProbe } from './support/page-probe.js';

const IDLE_FRAMES = 60;
const EVENTS = 2_484_449;
/** For 100 million events. */
const MOST_COPIES = 41;

/** Opens a trace in a new browser, and moves about in it. @param {import('./support/workspace.js').Workspace} workspace @param {string} file */
const visit = (workspace, file) =>
  withApp(workspace, async ({ page, url, peakMiB }) => {
    await page.goto(url, { waitUntil: 'networkidle' });
    const probe = await page.evaluateHandle(pageProbe);
    const idle = await probe.evaluate(({ frames }, count) => frames(count), IDLE_FRAMES);
    await dropFile(page, file);
    const loadMs = await probe.evaluate((watching) => watching.loadMs);
    const { gaps, queries, longTasks } = await probe.evaluate(({ gesture }) => gesture());
    return {
      loadMs,
      peakMiB: await peakMiB(),
      // The page's clock jitters by a tenth of a millisecond.
      idleMs: Math.round(percentile(idle, 0.95)),
      frameMs: Math.round(percentile(gaps, 0.95)),
      queryMs: median(queries),
      longTasks: longTasks.length,
    };
  });

/** @type {import('./support/workspace.js').Benchmark} */
export default async function browser(workspace) {
  const files = [workspace.perfData(), workspace.repeatedPerfData(10)];
  /** @type {Awaited<ReturnType<typeof visit>>[][]} */
  const visits = [[], []];
  const cli = [];
  for (let round = 0; round < workspace.rounds(3); round++) {
    cli.push(costOf(perfloupe('summary', files[0])).ms);
    for (const [index, file] of files.entries()) visits[index].push(await visit(workspace, file));
  }
  /** @param {keyof typeof visits[0][0]} figure */
  const both = (figure) => {
    const [peer, ours] = visits.map((all) => median(all.map((one) => one[figure])));
    return { ours, peer };
  };
  const largest = await visit(workspace, workspace.repeatedPerfData(MOST_COPIES));
  const longTasks = both('longTasks');
  return [
    {
      work: 'In Chromium, drop to timeline, against our command line',
      unit: 'ms',
      ours: both('loadMs').peer,
      peer: median(cli),
      must: 1.5,
      aim: 1.1,
    },
    {
      work: 'Ten times the events: drop to timeline',
      unit: 'ms',
      ...both('loadMs'),
      must: 11,
      aim: 10,
    },
    {
      work: "Ten times the events: the tab's peak memory, for each event",
      unit: 'B',
      ours: (both('peakMiB').ours * 2 ** 20) / (10 * EVENTS),
      must: 50,
      aim: 32,
    },
    {
      work: "Ten times the events: 95th-percentile frame of pan and zoom, against an idle page's",
      unit: 'ms',
      ours: both('frameMs').ours,
      peer: both('idleMs').ours,
      must: 1.5,
      aim: 1,
    },
    {
      work: 'Ten times the events: viewport query',
      unit: 'ms',
      ...both('queryMs'),
      must: 1.5,
      aim: 1,
    },
    { work: '102 million events: drop to timeline', unit: 'ms', ours: largest.loadMs, aim: 20_000 },
    {
      work: "102 million events: 95th-percentile frame, against an idle page's",
      unit: 'ms',
      ours: largest.frameMs,
      peer: largest.idleMs,
      must: 1.5,
      aim: 1,
    },
    {
      work: 'Main-thread tasks over 50 ms while loading or panning, both sizes together',
      unit: 'count',
      ours: longTasks.ours + longTasks.peer,
      must: 0,
      aim: 0,
    },
  ];
}
