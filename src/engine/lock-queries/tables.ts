import { evidenceOf, holderOf } from '../../analysis/locks/claim';
import type { Contention } from '../../analysis/locks/contention';
import { kindOfFlags, modeOfFlags, ownerFieldOf } from '../../analysis/locks/lock-kinds';
import { isFutex, keyOf, type LockIndex } from '../../analysis/locks/lock-table';
import { ownerWordAt } from '../../analysis/locks/owner-words';
import { forWaitsIn, tallyBy } from '../../analysis/locks/totals';
import { NO_THREAD, OUTCOME_KEYS, type Wait } from '../../analysis/locks/waits';
import type { TimeRange } from '../../analysis/sched/thread-stats';

const MAX_ROWS = 20_000;
const WAITS_LISTED = 500;
const NO_CALLER = 'unknown';

export type Grouping = 'locks' | 'callers' | 'waiters' | 'owners';
export type TotalRow = ReturnType<typeof totalRows>['rows'][number];
export type WaitRow = ReturnType<typeof longestWaits>['rows'][number];

export interface Filter {
  range: TimeRange;
  lock: LockIndex | undefined;
  conditions: boolean;
}

function passes(contention: Contention, { lock, conditions }: Filter, wait: Wait): boolean {
  if (lock !== undefined) return contention.waits.lock[wait] === lock;
  return conditions || !contention.isCondition(wait);
}

/** As perf prints it: `rwsem:R`. */
function typeOf(contention: Contention, wait: Wait): string {
  const lock = contention.lockOf(wait);
  const flags = contention.waits.flags[wait];
  const mode = modeOfFlags(flags);
  return (
    (isFutex(lock) ? lock.kind : kindOfFlags(flags)) + (mode ? `:${mode[0].toUpperCase()}` : '')
  );
}

function groupsOf(contention: Contention) {
  const { waits, callers } = contention;
  const ownerOf = (wait: Wait) => holderOf(waits.owner[wait]);
  return {
    locks: {
      key: (wait: Wait) => waits.lock[wait],
      name: (wait: Wait) => contention.nameOf(waits.lock[wait]),
    },
    callers: {
      key: (wait: Wait) => `${typeOf(contention, wait)} ${callers.of(wait)}`,
      name: (wait: Wait) => callers.of(wait) ?? NO_CALLER,
    },
    waiters: {
      key: (wait: Wait) => waits.thread[wait],
      name: (wait: Wait) => contention.waiterLabel(waits.thread[wait]),
    },
    owners: {
      key: (wait: Wait) => (contention.isCondition(wait) ? undefined : ownerOf(wait)),
      name: (wait: Wait) => contention.holderLabel(ownerOf(wait)),
    },
  };
}

/** Where a wait is on the timeline. */
const placeOf = ({ waits }: Contention, wait: Wait) => ({
  thread: waits.thread[wait],
  fromNs: waits.beginNs(wait),
  toNs: waits.endNs(wait),
});

export function totalRows(contention: Contention, grouping: Grouping, filter: Filter) {
  const { key, name } = groupsOf(contention)[grouping];
  const tallies = tallyBy<number | string>(contention, filter.range, (wait) =>
    passes(contention, filter, wait) ? key(wait) : undefined,
  );
  const rows = [...tallies]
    .sort(([, a], [, b]) => b.allNs - a.allNs)
    .slice(0, MAX_ROWS)
    .map(([id, { contended, waitNs, maxWaitNs, unfinished, longest }]) => ({
      id: grouping === 'locks' ? keyOf(contention.lockOf(longest)) : String(id),
      name: name(longest),
      type: grouping === 'locks' ? contention.lockOf(longest).kind : typeOf(contention, longest),
      contended,
      waitNs,
      maxWaitNs,
      unfinished,
      longest: placeOf(contention, longest),
    }));
  return { grouping, rows, count: tallies.size };
}

export function longestWaits(contention: Contention, filter: Filter) {
  const { waits, schedule } = contention;
  let longest: Wait[] = [];
  let floorNs = 0;
  let count = 0;
  const trim = () => {
    longest = longest.sort((a, b) => waits.lengthNs(b) - waits.lengthNs(a)).slice(0, WAITS_LISTED);
  };
  forWaitsIn(contention, filter.range, (wait) => {
    if (!passes(contention, filter, wait)) return;
    count++;
    if (waits.lengthNs(wait) < floorNs || longest.push(wait) < 2 * WAITS_LISTED) return;
    trim();
    floorNs = waits.lengthNs(longest[WAITS_LISTED - 1]);
  });
  trim();
  const rows = longest.map((wait) => {
    const word = ownerWordAt(schedule.trace, waits.wordRow[wait], waits.flags[wait]);
    const field = ownerFieldOf(waits.flags[wait]);
    const owner = contention.holderLabel(holderOf(waits.owner[wait]));
    const writer = contention.writerAhead[wait];
    const isCondition = contention.isCondition(wait);
    return {
      wait,
      ...placeOf(contention, wait),
      waiter: contention.waiterLabel(waits.thread[wait]),
      lock: contention.nameOf(waits.lock[wait]),
      outcome: OUTCOME_KEYS[waits.outcome[wait]],
      owner: isCondition
        ? `none; waker ${owner}`
        : writer === NO_THREAD
          ? owner
          : `behind writer ${contention.holderLabel(writer)}`,
      evidence: isCondition ? null : evidenceOf(waits.owner[wait]),
      word: word === undefined || !field ? null : { text: `0x${word.toString(16)}`, layout: field },
    };
  });
  return { rows, count };
}
