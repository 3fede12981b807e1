import { expect, test } from 'vitest';
import { resultTable, targetsOf } from '../../../src/engine/sql/result-views';
import { openShop } from '../../support/shop';
import { sqlOver } from '../../support/sql';
import { excerptOf, partOf } from './support';

async function answers(analysis, { fromNs: from, toNs: to }) {
  const { rows } = await sqlOver(analysis);
  const all = [];
  for (const sql of [
    `select * replace (begin_ns - ${from} as begin_ns) from lock_waits
     where begin_ns <= ${to} and begin_ns + duration_ns >= ${from}`,
    `select * replace (begin_ns - ${from} as begin_ns) from syscalls
     where begin_ns between ${from} and ${to}`,
    `select tid, state, cause, detail, sum(least(begin_ns + duration_ns, ${to}) - greatest(begin_ns, ${from})) as ns
     from states where begin_ns < ${to} and begin_ns + duration_ns > ${from} and state != 'dead' group by all`,
    `select ns - ${from} as ns, tid, period, depth, stacks.function, file
     from samples join stacks using (stack_id) where ns between ${from} and ${to}`,
  ])
    all.push(await rows(`${sql} order by all`));
  return all;
}

test("SQL over an excerpt gives the recording's rows for its range", async () => {
  const whole = await openShop('serve-lock');
  const range = partOf(whole, 0.3, 0.6);
  const expected = await answers(whole, range);
  expect(expected.filter((rows) => rows.length === 0)).toEqual([]);
  const part = await excerptOf(whole, range);
  expect(await answers(part, partOf(part, 0, 1))).toEqual(expected);

  const early = await (await sqlOver(part)).result('from lock_waits where begin_ns < 0');
  expect(targetsOf(part, resultTable(early, 1, false))).toMatchObject([{ fromNs: 0 }]);
});
