/** The Locks tab's questions, answered in the worker that holds the trace. */
import type { Contention } from '../../analysis/locks/contention';
import { lacksOwnerWords } from '../../analysis/locks/lock-notices';
import { keyOf } from '../../analysis/locks/lock-table';
import { wholeTrace, type TimeRange } from '../../analysis/sched/thread-stats';
import { chooseGraph } from '../lock-queries/graph';
import { instantAt } from '../lock-queries/instant';
import { layOut } from '../lock-queries/layout';
import { longestWaits, totalRows, type Filter, type Grouping } from '../lock-queries/tables';
import { currentAnalysis } from '../open-analysis';

export { decodeWord } from '../../analysis/locks/word-layouts';

function currentContention(): Contention {
  const { contention } = currentAnalysis().locks;
  if (!contention) throw new Error('This trace has no lock waits.');
  return contention;
}

function filterOf(
  range: TimeRange | null,
  lockKey: string | undefined,
  conditions = false,
): Filter {
  const { locks, schedule } = currentContention();
  const lock = lockKey === undefined ? undefined : locks.find((each) => keyOf(each) === lockKey);
  return { range: range ?? wholeTrace(schedule), lock: lock?.index, conditions };
}

export function overview() {
  const { schedule, locks, findings } = currentAnalysis();
  const { contention } = locks;
  const first = findings.find(({ lock }) => lock !== undefined);
  return {
    report: schedule.trace.facts.lockReport,
    hasWaits: contention !== undefined,
    hasConditions: contention?.locks.some(({ kind }) => kind === 'condition') ?? false,
    hasStacks: schedule.trace.hasStacks,
    lacksOwners: contention !== undefined && lacksOwnerWords(contention),
    /** The instant to show until the user picks one. */
    notableNs: first
      ? (first.atNs ?? (first.fromNs + first.toNs) / 2)
      : schedule.trace.durationNs / 2,
  };
}

export const lockKey = (lock: number) => keyOf(currentContention().locks[lock]);

export function graph(
  range: TimeRange | null,
  drawn: number,
  unfolded: readonly string[],
  selectedKey: string | undefined,
) {
  const contention = currentContention();
  const { range: covered, lock: selected } = filterOf(range, selectedKey);
  const { deadlocks } = currentAnalysis().locks;
  const { nodes, edges, ...counts } = chooseGraph(contention, deadlocks, covered, {
    drawn,
    unfolded,
    selected,
  });
  const selectedName = selected === undefined ? undefined : contention.nameOf(selected);
  return { ...layOut(nodes, edges), ...counts, selectedName };
}

export const instant = (ns: number) => instantAt(currentContention(), ns);

export const totals = (grouping: Grouping, ...filter: Parameters<typeof filterOf>) =>
  totalRows(currentContention(), grouping, filterOf(...filter));

export const waits = (...filter: Parameters<typeof filterOf>) =>
  longestWaits(currentContention(), filterOf(...filter));
