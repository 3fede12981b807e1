import { sum } from 'd3';
import type { Analysis } from '../../analysis/analyse';
import { causes } from '../../analysis/causes/feature';
import { groupsOf, type ThreadGroup } from '../../analysis/groups';
import type { Scope } from '../../analysis/scope';
import { busyNs, CAUSE_LOOKS, CAUSES, keyOfCause } from '../../base/causes';
import type { Grouping } from '../../base/groupings';
import { tableOf, type Column, type TableData } from '../../base/table';

export type Budget = ThreadGroup & { causesNs: number[] };

export const timesOfGroup = ({ threads }: ThreadGroup, { range }: Scope) =>
  threads.map((thread) => ({ thread, ...range }));

/** The groups that live in the range, those with most work in hand first. */
export function budgetsOf(analysis: Analysis, grouping: Grouping, scope: Scope): Budget[] {
  const allCauses = analysis.resultOf(causes);
  return groupsOf(allCauses ? analysis.threads : [], grouping, scope)
    .map((group) => ({ ...group, causesNs: allCauses!.totalsOf(timesOfGroup(group, scope)) }))
    .filter(({ causesNs }) => sum(causesNs) > 0)
    .sort((a, b) => busyNs(b.causesNs) - busyNs(a.causesNs));
}

export function budgetTable(budgets: readonly Budget[]): TableData {
  const columns: Column<Budget>[] = [
    { id: 'group', title: 'Group', unit: 'text', value: ({ title }) => title },
    { id: 'threads', title: 'Threads', unit: 'count', value: ({ threads }) => threads.length },
    ...CAUSES.map((cause): Column<Budget> => ({
      id: `${keyOfCause(cause)}_ns`,
      title: CAUSE_LOOKS[cause].label,
      unit: 'duration',
      value: ({ causesNs }) => causesNs[cause],
    })),
  ];
  return tableOf({ id: 'time', title: 'Where the time went', columns }, budgets);
}
