import fc from 'fast-check';
import { expect, test } from 'vitest';
import { graph, instant, table } from '../../../src/engine/areas/locks';
import { recordsOf } from '../../support/table';
import { holdAnalysis } from '../../../src/engine/open-analysis';
import { analyseText, begin, end, futex, futexReturn, script, waitsOf, wake } from './support';

const tid = fc.integer({ min: 0, max: 4 });
const lock = fc.constantFrom('ffff888000001000', 'ffff888000002000', 'ffff888000003000');
const task = tid.map((each) => `0xffff88810000${each}000`);
const text = fc.oneof(
  fc
    .tuple(lock, fc.constantFrom('MUTEX', 'MUTEX', 'READ', 'WRITE', 'SPIN'))
    .map(([at, flags]) => begin(at, flags)),
  fc.tuple(lock, fc.constantFrom(0, 0, -4)).map(([at, ret]) => end(at, ret)),
  tid.map(wake),
  fc.constantFrom(futex(80, 2), futex(81, 1), futex(86, 0), futexReturn()),
  fc
    .tuple(lock, task)
    .map(([at, word]) => `lock_owner: lock=0x${at} flags=32 mutex=${word} rwsem=${word}`),
  task.map((word) => `task_addr: prev=${word}`),
  fc
    .tuple(tid, tid)
    .map(
      ([prev, next]) =>
        `sched_switch: prev_comm=a prev_pid=${prev} prev_prio=120 prev_state=D ==> next_comm=b next_pid=${next} next_prio=120`,
    ),
);
const line = fc.oneof(
  {
    weight: 30,
    arbitrary: fc.tuple(
      fc.integer({ min: 0, max: 40 }).map((step) => 500 * step),
      tid,
      text,
    ),
  },
  { weight: 1, arbitrary: fc.constant('CPU:1 [LOST 2 EVENTS]') },
);

test('any order of events gives waits that run forwards, and a graph with finite places', async () => {
  const check = async (events) => {
    const analysis = await analyseText(script([0, 1, begin('ffff888000001000')], ...events));
    holdAnalysis(analysis);
    for (const { beginNs, endNs } of waitsOf(analysis))
      expect(+(endNs ?? Infinity)).toBeGreaterThanOrEqual(+beginNs);
    for (const { x, y } of graph({}, 8, [], undefined).nodes) expect(x + y).toBeGreaterThan(0);
    for (const { waitedNs } of instant(1e7).waits) expect(waitedNs).toBeGreaterThanOrEqual(0);
    for (const { total_wait_ns: waitNs = 0 } of recordsOf(table('owners', 100, {})))
      expect(waitNs).toBeGreaterThanOrEqual(0);
    expect(table('waits', 100, {}, undefined, true).total).toBe(waitsOf(analysis).length);
  };
  await fc.assert(fc.asyncProperty(fc.array(line, { maxLength: 60, size: 'max' }), check), {
    seed: 5,
    numRuns: 50,
  });
});
