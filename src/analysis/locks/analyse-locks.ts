import type { Notice } from '../../trace/trace';
import type { Finding } from '../finding';
import type { Lanes } from '../lanes';
import type { Schedule } from '../sched/schedule';
import { wholeTrace } from '../sched/thread-stats';
import { holderOf, isRead, NO_CLAIM } from './claim';
import { mostWaits } from './collect-waits';
import { Contention } from './contention';
import { findDeadlocks, type Deadlock } from './deadlocks';
import { lockFindings } from './lock-findings';
import { modeOfFlags } from './lock-kinds';
import { futexExitNotices, lockNotices } from './lock-notices';
import { addressOf, type LockIndex } from './lock-table';
import { tallyBy, type Tally } from './totals';
import type { Wait } from './waits';

/** One lock over the whole trace, as `summary` prints it. The figures cover finished waits. */
export interface LockSummary {
  lock: string;
  kind: string;
  symbol: string | null;
  /** A futex's process. */
  pid: number | null;
  contended: number;
  waitNs: number;
  maxWaitNs: number;
  unfinished: number;
}

export interface LockAnalysis {
  /** Undefined for a trace with no waits. */
  contention: Contention | undefined;
  deadlocks: Deadlock[];
  /** Heaviest first, and conditions after all real locks. */
  totals: LockSummary[];
  /** A lane for each thread, holding the index of the wait that it is in, or -1. */
  lanes: Lanes | undefined;
  /** A few words for the timeline: "mutex 0xffff…, held by rt-low[12]". */
  describeWait: (wait: number) => string;
  findings: Finding[];
  notices: Notice[];
}

function summaries(contention: Contention, tallies: Map<LockIndex, Tally>): LockSummary[] {
  const rank = ({ kind }: LockSummary) => Number(kind === 'condition');
  return Array.from(tallies, ([index, { contended, waitNs, maxWaitNs, unfinished }]) => {
    const lock = contention.locks[index];
    return {
      lock: addressOf(lock),
      kind: lock.kind,
      symbol: contention.symbolOf(index) ?? null,
      pid: lock.pid > 0 ? lock.pid : null,
      contended,
      waitNs,
      maxWaitNs,
      unfinished,
    };
  }).sort((a, b) => rank(a) - rank(b) || b.waitNs - a.waitNs);
}

function describeWait(contention: Contention, wait: Wait): string {
  const { lock, flags, owner } = contention.waits;
  const mode = modeOfFlags(flags[wait]);
  const what = contention.lockLabel(lock[wait]) + (mode ? ` (${mode})` : '');
  const queued = contention.queueLabel(wait);
  if (queued) return `${what}, ${queued}`;
  if (owner[wait] === NO_CLAIM) return `${what}, owner unknown`;
  const evidence = isRead(owner[wait]) ? '' : ' (inferred)';
  return `${what}, held by ${contention.holderLabel(holderOf(owner[wait]))}${evidence}`;
}

export function analyseLocks(schedule: Schedule): LockAnalysis {
  const notices = [...futexExitNotices(schedule.trace)];
  const contention = mostWaits(schedule.trace) > 0 ? new Contention(schedule) : undefined;
  if (!contention || contention.waits.count === 0) {
    const nothing = { contention: undefined, lanes: undefined, describeWait: String };
    return { ...nothing, deadlocks: [], totals: [], findings: [], notices };
  }
  const tallies = tallyBy(contention, wholeTrace(schedule), (wait) => contention.waits.lock[wait]);
  const deadlocks = findDeadlocks(contention);
  return {
    contention,
    deadlocks,
    totals: summaries(contention, tallies),
    lanes: contention.waiting,
    describeWait: (wait) => describeWait(contention, wait),
    findings: lockFindings(contention, deadlocks, tallies),
    notices: [...notices, ...lockNotices(contention)],
  };
}
