/** The Locks tab's questions, answered in the worker that holds the trace. */
import type { Contention } from '../../analysis/locks/contention';
import { locks } from '../../analysis/locks/feature';
import { ownerFieldOf } from '../../analysis/locks/lock-kinds';
import { lacksOwnerWords } from '../../analysis/locks/lock-notices';
import { keyOf } from '../../analysis/locks/lock-table';
import { ownerWordAt } from '../../analysis/locks/owner-words';
import { totalsTable, type Grouping } from '../../analysis/locks/totals-table';
import { targetOf, type WaitFilter } from '../../analysis/locks/wait-filter';
import type { Wait } from '../../analysis/locks/waits';
import { longestWaits, waitsTable } from '../../analysis/locks/waits-table';
import type { ScopeChoice } from '../../analysis/scope';
import { hasAnyStack } from '../../trace/stacks';
import { chooseGraph } from '../lock-queries/graph';
import { instantAt } from '../lock-queries/instant';
import { layOut } from '../lock-queries/layout';
import { currentAnalysis, currentScope } from '../open-analysis';

export { decodeWord } from '../../analysis/locks/word-layouts';

function currentContention(): Contention {
  const { contention } = currentAnalysis().resultOf(locks);
  if (!contention) throw new Error('This trace has no lock waits.');
  return contention;
}

function filterOf(scope: ScopeChoice, lockKey?: string, conditions = false): WaitFilter {
  const lock = currentContention().locks.find((each) => keyOf(each) === lockKey);
  return { ...currentScope(scope), lock: lock?.index, conditions };
}

export function overview() {
  const { schedule, contention } = currentAnalysis().resultOf(locks);
  return {
    isReport: schedule.trace.facts.lockReport !== undefined,
    hasWaits: contention !== undefined,
    hasConditions: contention?.locks.some(({ kind }) => kind === 'condition') ?? false,
    hasStacks: hasAnyStack(schedule.trace.stacks),
    lacksOwners: contention !== undefined && lacksOwnerWords(contention),
  };
}

/** The instant to show until the user picks one in scope: that of a finding, or else of the longest wait. */
export function notableNs(scope: ScopeChoice): number {
  const filter = filterOf(scope);
  const { range } = filter;
  const ofFindings = currentAnalysis()
    .findings.filter(({ lock }) => lock !== undefined)
    .map(({ atNs, fromNs, toNs }) => atNs ?? (fromNs + toNs) / 2)
    .find((ns) => ns >= range.fromNs && ns <= range.toNs);
  if (ofFindings !== undefined && !filter.threads) return ofFindings;
  const longest = longestWaits(currentContention(), filter, 1).rows.at(0);
  const { fromNs, toNs } =
    longest === undefined ? range : targetOf(currentContention(), filter, longest);
  return (fromNs + toNs) / 2;
}

export const lockKey = (lock: number) => keyOf(currentContention().locks[lock]);

export function graph(
  scope: ScopeChoice,
  drawn: number,
  unfolded: readonly string[],
  selectedKey: string | undefined,
  pickedWait: Wait | undefined,
) {
  const contention = currentContention();
  const { lock: selected, ...filter } = filterOf(scope, selectedKey);
  const { deadlocks } = currentAnalysis().resultOf(locks);
  // A link may name any wait.
  const picked = (pickedWait ?? Infinity) < contention.waits.count ? pickedWait : undefined;
  const choice = { drawn, unfolded, selected, picked };
  const { nodes, edges, ...counts } = chooseGraph(contention, deadlocks, filter, choice);
  return {
    ...layOut(nodes, edges),
    ...counts,
    selectedName: selected === undefined ? undefined : contention.nameOf(selected),
    pickedKey: picked === undefined ? undefined : lockKey(contention.waits.lock[picked]),
  };
}

export const instant = (ns: number) => instantAt(currentContention(), ns);

function ownerWordOf({ schedule, waits }: Contention, wait: Wait) {
  const word = ownerWordAt(schedule.trace, waits.wordRow[wait], waits.flags[wait]);
  const layout = ownerFieldOf(waits.flags[wait]);
  return word !== undefined && layout ? { text: `0x${word.toString(16)}`, layout } : undefined;
}

/** `waits` has the wait that each row leads to. */
export function table(
  name: Grouping | 'waits',
  limit: number,
  ...choice: Parameters<typeof filterOf>
) {
  const [contention, filter] = [currentContention(), filterOf(...choice)];
  if (name !== 'waits')
    return { ...totalsTable(contention, name, filter, limit), words: undefined };
  const { rows, total } = longestWaits(contention, filter, limit);
  return {
    ...waitsTable(contention, filter, rows, total, 'wait_ns'),
    lockKeys: undefined,
    waits: rows,
    words: rows.map((wait) => ownerWordOf(contention, wait)),
  };
}
