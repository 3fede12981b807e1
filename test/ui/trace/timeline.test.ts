import { expect, test } from 'vitest';
import { traceInfo } from '../../../src/engine/trace-queries/info';
import { parseScenario } from '../../../src/scenario/scenario';
import { threadTrack } from '../../../src/base/tracks';
import { trackTitle } from '../../../src/ui/trace/common/labels';
import { pinnedRows, scrollingRows, visibleRows } from '../../../src/ui/trace/timeline/rows';
import { ticksOf } from '../../../src/ui/trace/timeline/ticks';
import { scenarioOfView, viewOfScenario } from '../../../src/ui/trace/session/view-scenario';
import { fixturePath } from '../../support/read';
import { openPaths } from '../../support/schedule';

const infoOf = async (name) => traceInfo(await openPaths(fixturePath(`cases/${name}/input.txt`)));

test('tracks are grouped by process, and follow the search and what is collapsed', async () => {
  const info = await infoOf('ftrace-tgid-column');
  const titlesOf = (rows) =>
    rows
      .filter(({ title }) => title !== 'Run queues')
      .map((row) => row.title ?? trackTitle(info, row.track).replace(/(?<!CPU) \d+$/, ''));
  const rowsFor = (choices) =>
    scrollingRows(
      info,
      { ...viewOfScenario({}, info), order: 'tid', ...choices },
      { ...info, overflow: [] },
      16,
    );
  expect(titlesOf(rowsFor({}))).toEqual([
    'CPUs',
    'CPU 0',
    'CPU 1',
    'kworker/1:2',
    'granary',
    'granary',
    'granary-io',
  ]);
  expect(titlesOf(rowsFor({ collapsed: [0, 1204551, 'Run queues'] }))).toEqual([
    'CPUs',
    'kworker/1:2',
    'granary',
  ]);
  expect(titlesOf(rowsFor({ collapsed: [0, 'Run queues'], search: '-IO, 77' }))).toEqual([
    'CPUs',
    'kworker/1:2',
    'granary-io',
  ]);
  expect(titlesOf(visibleRows({ pinned: [], scrolling: rowsFor({}) }, 30, 30))).toEqual([
    'CPU 0',
    'CPU 1',
  ]);
});

test('the newest pins stay in view, and the others scroll', async () => {
  const info = await infoOf('ftrace-tgid-column');
  const pins = ['thread:0', 'thread:1', 'thread:2'];
  const { pinned, overflow } = pinnedRows(info, { context: ['cpu:0'], pins }, 16, 125);
  expect(pinned.map(({ track }) => track)).toEqual(['cpu:0', 'thread:1', 'thread:2']);
  expect(overflow).toEqual(['thread:0']);
});

test('ticks fall on round times of the trace clock, even since 1970', () => {
  const ticks = ticksOf({ fromNs: 0, toNs: 1000 }, 1_700_000_000_123_456_789n, 60);
  expect(ticks[0]).toEqual({ ns: 11, label: '1700000000.1234568 s' });
});

test('a link tells two threads with one tid apart', async () => {
  const info = await infoOf('ftrace-tid-reuse');
  const [older, younger] = info.threads.filter(({ tid }) => tid === 4410).map(({ index }) => index);
  const view = {
    ...viewOfScenario({}, info),
    selection: { track: threadTrack(older), ns: 100 },
    pins: [threadTrack(younger), 'cpu:0'],
    search: 'x',
  };
  const stored = parseScenario(
    JSON.parse(JSON.stringify({ version: 1, kind: 'trace', ...scenarioOfView(view, info) })),
  );
  expect(viewOfScenario(stored, info)).toEqual(view);
});
