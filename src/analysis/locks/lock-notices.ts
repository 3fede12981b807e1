import { plural } from '../../base/units';
import { FUTEX_ENTER, FUTEX_EXIT } from '../../trace/events/locks';
import { WAKEUP, WAKING } from '../../trace/events/sched';
import { UNKNOWN_TID, type Notice, type Trace } from '../../trace/trace';
import { countOf } from '../recorded-events';
import { lockAddressCommand, recorderOf } from '../recorders';
import type { Contention } from './contention';
import { hasAddress, isFutex } from './lock-table';
import { Outcome } from './waits';

export function* futexExitNotices(trace: Trace): Generator<Notice> {
  if (countOf(trace, FUTEX_ENTER) === 0 || countOf(trace, FUTEX_EXIT) > 0) return;
  yield {
    kind: 'no-futex-exits',
    message: 'Futex calls were recorded without their exits, so their waits cannot be timed.',
    command: recorderOf(trace).record('futexes'),
  };
}

/** There are kernel locks whose owners a recipe would have recorded. */
export function lacksOwnerWords({ locks, waits }: Contention): boolean {
  const hasWords = waits.wordRow.subarray(0, waits.count).some((row) => row >= 0);
  return !hasWords && locks.some(({ kind }) => kind === 'mutex' || kind === 'rwsem');
}

export function* lockNotices(contention: Contention): Generator<Notice> {
  const { locks, waits, schedule } = contention;
  if (!locks.every(hasAddress)) {
    yield {
      kind: 'lock-addresses-hidden',
      message:
        "This file hides the addresses of kernel locks, as Perfetto's do. Each wait is timed, but locks of one kind cannot be told apart, so their owners are unknown.",
      command: lockAddressCommand(schedule.trace),
    };
  } else if (lacksOwnerWords(contention)) {
    const how =
      countOf(schedule.trace, WAKING, WAKEUP) > 0
        ? 'are inferred from who woke their waiters or ran while they spun, or unknown'
        : 'are often unknown, since there are no wakeups to infer them from either';
    yield {
      kind: 'no-lock-owners',
      message: `No owner words were recorded, so the owners of kernel locks ${how}. The scripts in the Locks tab, and in perfloupe's recipes folder, record them.`,
    };
  }
  if (locks.some((lock) => isFutex(lock) && lock.pid === UNKNOWN_TID)) {
    yield {
      kind: 'futex-process-unknown',
      message:
        "This file does not give each thread's process, so futexes at one address in different processes count as one. perf.data gives it, as do perf script -F +pid and ftrace's record-tgid option.",
    };
  }
  const lost = waits.outcome.reduce((sum, outcome) => sum + Number(outcome === Outcome.Lost), 0);
  if (lost > 0) {
    yield {
      kind: 'lost-lock-waits',
      message: `${plural(lost, 'lock wait has', 'lock waits have')} no certain end, because events are missing. The contended, total, max and average columns leave such waits out.`,
    };
  }
}
