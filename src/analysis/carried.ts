/** Results that an excerpt carries, in place of those that a whole recording has worked out. */
import { State } from '../base/thread-state';
import type { CarriedLanes, Excerpt } from '../trace/excerpt';
import type { Trace } from '../trace/trace';
import { Lanes } from './lanes';
import type { LockKind } from './locks/lock-kinds';
import { Waits } from './locks/waits';
import { withOuterEnds } from './recorded-events';
import { CoverageIndex } from './sched/coverage-index';
import { Migrations } from './sched/migrations';
import { StateDecoder } from './sched/state-decoder';
import { ThreadTable } from './sched/threads';

/** A lane's last slice lasts until the end of the whole recording. */
const lanesOf = ({ origin }: Excerpt, { bounds, row, value, start }: CarriedLanes) =>
  new Lanes(
    origin.durationNs - origin.fromNs,
    bounds.subarray(0, -1),
    bounds.subarray(1),
    row,
    value,
    start,
    true,
  );

export function carriedSchedule(trace: Trace, excerpt: Excerpt) {
  const { strings } = trace;
  const decoder = new StateDecoder(trace);
  const threads = new ThreadTable(trace);
  for (const { tid, bornNs, name, earlierNames, exits, ...figures } of excerpt.threads) {
    const thread = Object.assign(threads.add(tid, bornNs), figures);
    for (const each of [...earlierNames, name]) thread.rename(strings.intern(each));
    for (const [letters, count] of exits) {
      const { index } = decoder.decode(~strings.intern(letters));
      while (thread.exitCounts.length <= index) thread.exitCounts.push(0);
      thread.exitCounts[index] += count;
      thread.switchesOut += count;
    }
  }
  const states = lanesOf(excerpt, excerpt.states);
  let misreportedSleeps = 0;
  for (const { index } of threads.all)
    for (const state of states.value.subarray(...states.within(index, 0, trace.durationNs)))
      misreportedSleeps += Number(state === State.Misreported);
  return {
    trace,
    threads,
    states,
    cpus: lanesOf(excerpt, excerpt.cpus),
    decoder,
    coverage: new CoverageIndex(trace.coverage.gaps, trace.coverage.perTask),
    interrupts: excerpt.interrupts && lanesOf(excerpt, excerpt.interrupts),
    migrations: new Migrations(withOuterEnds(trace)),
    earlyWakers: excerpt.earlyWakers,
    brokenChains: 0,
    skewedSwitches: 0,
    misreportedSleeps,
  };
}

export function carriedContention(trace: Trace, excerpt: Excerpt) {
  const { locks, holders } = excerpt.locks;
  const { writerAhead, neverLeft, ...columns } = excerpt.locks.waits;
  const waits = new Waits(trace, writerAhead.length);
  waits.count = writerAhead.length;
  for (const name of Object.keys(columns) as (keyof typeof columns)[])
    waits[name].set(columns[name]);
  neverLeft.forEach((isSo, wait) => isSo && waits.neverLeft.add(wait));
  return {
    locks: locks.map((lock, index) => ({ ...lock, index, kind: lock.kind as LockKind })),
    waits,
    holders: lanesOf(excerpt, holders),
    writerAhead,
  };
}
