import { plural } from '../../base/units';
import { Role } from '../../trace/known-events';
import { UNKNOWN_TID, type Notice, type Trace } from '../../trace/trace';
import { countOf } from '../recorded-events';
import type { Contention } from './contention';
import { hasAddress, isFutex } from './lock-table';
import { Outcome } from './waits';

export function* futexExitNotices(trace: Trace): Generator<Notice> {
  if (countOf(trace, Role.FutexEnter) === 0 || countOf(trace, Role.FutexExit) > 0) return;
  yield {
    kind: 'no-futex-exits',
    message: 'Futex calls were recorded without their exits, so their waits cannot be timed.',
    command:
      "sudo perf record -a -e 'syscalls:sys_*_futex,sched:sched_switch,sched:sched_waking' -- sleep 5",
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
      command:
        "sudo perf record -a -g -e 'lock:contention_*,sched:sched_switch,sched:sched_waking' -- sleep 5",
    };
  } else if (lacksOwnerWords(contention)) {
    const how =
      countOf(schedule.trace, Role.Waking, Role.Wakeup) > 0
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
