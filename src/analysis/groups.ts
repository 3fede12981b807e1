import { group } from 'd3';
import type { Grouping } from '../base/groupings';
import type { ThreadInfo } from './sched/thread-list';
import { hasThread, type Scope } from './scope';

export interface ThreadGroup {
  /** The same in any recording of the program, if it is grouped by name. */
  key: string;
  title: string;
  threads: number[];
  /** A thread search that finds it. */
  search: string;
}

/** `worker-12` is `worker-*`. */
export const withoutNumbers = (name: string) => name.replace(/\d+/g, '*');

function keyOf({ name, tid, pid, cgroup, bornNs }: ThreadInfo, grouping: Grouping): string {
  if (grouping === 'name') return withoutNumbers(name);
  if (grouping === 'cgroup') return cgroup ?? '';
  return grouping === 'process' && pid !== undefined ? `${pid}` : `${tid}@${bornNs}`;
}

function titleOf(key: string, members: ThreadInfo[], grouping: Grouping): string {
  const [{ name, tid, pid, processName }] = members;
  if (grouping === 'name') return members.every((member) => member.name === name) ? name : key;
  if (grouping === 'cgroup') return key || 'cgroup unknown';
  return grouping === 'process' && pid !== undefined
    ? `${processName ?? 'process'}[${pid}]`
    : `${name}[${tid}]`;
}

/** A search for more threads than this would not fit a link. */
const MAX_SEARCHED_THREADS = 30;

export function groupsOf(
  threads: readonly ThreadInfo[],
  grouping: Grouping,
  scope: Scope,
): ThreadGroup[] {
  const inScope = threads.filter(({ index }) => hasThread(scope, index));
  return Array.from(
    group(inScope, (thread) => keyOf(thread, grouping)),
    ([key, members]) => {
      const title = titleOf(key, members, grouping);
      const isPattern = grouping === 'name' && title.includes('*');
      const byTid = members.map(({ name, tid }) => (name.includes(',') ? tid : `${name}[${tid}]`));
      const isWide = grouping === 'process' || grouping === 'cgroup';
      const search =
        isWide && key && !key.includes('@')
          ? key
          : isPattern || members.length > MAX_SEARCHED_THREADS
            ? title
            : byTid.join(',');
      return { key, title, threads: members.map(({ index }) => index), search };
    },
  );
}
