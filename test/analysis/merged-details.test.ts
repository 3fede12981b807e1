import { expect, test } from 'vitest';
import { detailsOf } from '../../src/analysis/causes/breakdown';
import { causes } from '../../src/analysis/causes/feature';
import { withPools } from '../../src/analysis/causes/merged-details';
import { Cause } from '../../src/base/causes';
import { ftraceLine } from '../formats/text/support';
import { analyseFiles } from '../support/events';
import { threadOf } from '../support/schedule';

/** `victim` is preempted, and waits while each rival runs for its milliseconds. */
async function rivalsOf(runs, chosenLabel?) {
  const turns = [['victim', 1], ...Object.entries(runs), ['victim', 1], ['last', 0]];
  const tidOf = (name) => 100 + turns.findIndex(([other]) => other === name);
  let ms = 0;
  const lines = turns.slice(1).map(([next], at) => {
    const [prev, length] = turns[at];
    ms += length;
    return ftraceLine(
      `sched_switch: prev_comm=${prev} prev_pid=${tidOf(prev)} prev_prio=120 prev_state=${at === 0 ? 'R+' : 'S'} ==> next_comm=${next} next_pid=${tidOf(next)} next_prio=120`,
      (1 + ms / 1000).toFixed(6),
    ).replace('kiln-71', `${prev}-${tidOf(prev)}`);
  });
  const analysis = await analyseFiles({ text: lines.join('') });
  const life = { thread: threadOf(analysis, 'victim').index, ...analysis.scopeOf({}).range };
  const details = detailsOf(analysis.resultOf(causes), [life], Cause.CpuWait);
  return withPools(details, chosenLabel).map(({ label, ns, worst }) => [
    label,
    ns / 1e6,
    (worst.toNs - worst.fromNs) / 1e6,
  ]);
}

const POOL = { 'w-1': 2, 'w-2': 3, 'w-3': 2, 'w-4': 2 };

test('a pool that took more than any one rival comes first, with its worst moment', async () => {
  expect(await rivalsOf({ ...POOL, cron: 5 })).toEqual([
    ['behind w-*', 9, 3],
    ['behind cron[105]', 5, 5],
  ]);
});

test('a few threads stay apart', async () => {
  expect(await rivalsOf({ 'w-1': 4, 'w-2': 3, 'w-3': 2 })).toEqual([
    ['behind w-1[101]', 4, 4],
    ['behind w-2[102]', 3, 3],
    ['behind w-3[103]', 2, 2],
  ]);
});

test('the thread with most of the time stays apart', async () => {
  expect(await rivalsOf({ ...POOL, 'w-5': 20 })).toEqual([
    ['behind w-5[105]', 20, 20],
    ['behind w-* (the others)', 9, 3],
  ]);
});

test('so does the one that a link names', async () => {
  expect(await rivalsOf({ ...POOL, 'w-5': 1 }, 'behind w-5[105]')).toEqual([
    ['behind w-* (the others)', 9, 3],
    ['behind w-5[105]', 1, 1],
  ]);
});
