import { expect, test } from 'vitest';
import { threadMatcher } from '../../src/base/thread-search';
import { openSketch } from '../support/schedule';

const THREADS = [
  { name: 'pool-1-thread-1', tid: 207, pid: 195, processName: 'zoo' },
  { name: 'pool-1-thread-12', tid: 208, pid: 195, processName: 'zoo' },
  { name: 'worker-3', tid: 30, pid: 29, processName: 'worker-main', earlierNames: ['serve'] },
  { name: 'indexer', tid: 31, pid: 29, processName: 'worker-main' },
  { name: 'kworker/3:1', tid: 3 },
];

test.each([
  ['pool-1-thread-1[207]', [207]],
  ['pool-1-thread-1[207/195]', [207]],
  ['pool-1-thread-1-207', [207]],
  ['pool-1-thread-1 207', [207]],
  ['pool-1-thread-1[208]', []],
  ['[207]', [207]],
  ['[195]', []],
  ['ZOO', [207, 208]],
  ['serve', [30]],
  ['195, 31', [207, 208, 31]],
  ['worker-*', [30]],
  ['*-thread-?', [207]],
  ['*o*o*1', [207]],
  ['*', [207, 208, 30, 31, 3]],
])('the search %s finds %j', (search, tids) => {
  expect(THREADS.filter(threadMatcher(search)).map(({ tid }) => tid)).toEqual(tids);
});

test('a thread keeps the names that it had', async () => {
  const analysis = await openSketch(`
    0 0 0 switch R 7
    5 0 7 task_rename: pid=7 oldcomm=t7 newcomm=renderer oom_score_adj=0`);
  expect(analysis.threads).toMatchObject([{ name: 'renderer', earlierNames: ['t7'] }]);
  expect([...analysis.scopeOf({ search: 't7' }).threads]).toEqual([0]);
});
