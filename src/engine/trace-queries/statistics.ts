import { groupsOf } from '../../analysis/groups';
import { sched } from '../../analysis/sched/feature';
import { groupTable } from '../../analysis/sched/thread-table';
import type { ScopeChoice } from '../../analysis/scope';
import type { Grouping } from '../../base/groupings';
import { InputError } from '../../base/input-error';
import type { TimeRange } from '../../base/tracks';
import { currentAnalysis, currentScope } from '../open-analysis';

export const statsIn = (range: TimeRange) => currentAnalysis().resultOf(sched).of(range).stats;

export const findingsIn = (scope: ScopeChoice) => currentAnalysis().findingsIn(currentScope(scope));

/** A long table gives only its first `limit` rows. */
export function table(id: string, scope: ScopeChoice, limit: number) {
  const found = currentAnalysis().tables.find((each) => each.id === id);
  if (!found) throw new InputError(`This trace has no table called ${id}.`);
  return found.data(currentScope(scope), limit);
}

export function groups(grouping: Grouping, choice: ScopeChoice) {
  const analysis = currentAnalysis();
  const scope = currentScope(choice);
  const all = groupsOf(analysis.threads, grouping, scope);
  return {
    table: groupTable(analysis.schedule, analysis.resultOf(sched).of(scope.range), all, scope),
    searches: all.map(({ search }) => search),
  };
}
