import { group } from 'd3';
import type { Analysis } from '../analysis/analyse';
import { causes } from '../analysis/causes/feature';
import { disks, requestsIn } from '../analysis/disks/feature';
import type { Scope } from '../analysis/scope';
import { hasThread } from '../analysis/scope';
import { spans } from '../analysis/spans/feature';
import { timesOf } from '../analysis/spans/slow-spans';
import { syscalls } from '../analysis/syscalls/feature';
import { keyedCauses } from '../base/causes';

function threadBudgets(analysis: Analysis, scope: Scope) {
  const allCauses = analysis.resultOf(causes);
  const { states } = analysis.schedule;
  const calls = analysis.resultOf(syscalls)?.intervals;
  const callsOf = group(calls?.within(scope) ?? [], (call) => calls!.threadOf(call));
  return analysis.threads
    .filter(({ index }) => hasThread(scope, index))
    .map(({ index: thread, tid, pid, name, cgroup }) => {
      const stats = calls?.statsOf(callsOf.get(thread) ?? []) ?? [];
      const unknown = states.isEmpty(thread)
        ? 0
        : Math.max(scope.range.toNs - Math.max(states.startNs(states.first[thread]), 0), 0);
      return {
        tid,
        pid: pid ?? null,
        comm: name,
        cgroup: cgroup ?? null,
        causesNs: allCauses
          ? keyedCauses(allCauses.totalsOf([{ thread, ...scope.range }]))
          : { unknown },
        syscalls: Object.fromEntries(
          stats.map(({ name: call, count, totalNs }) => [call, { calls: count, totalNs }]),
        ),
      };
    });
}

function diskBudgets(analysis: Analysis, scope: Scope) {
  const requests = analysis.resultOf(disks)?.requests;
  const moving = requests
    ? requestsIn(requests, scope).filter((request) => requests.bytesOf(request) > 0)
    : [];
  return (requests?.statsOf(moving) ?? []).map(({ name, count, totalNs, p50Ns, p99Ns, maxNs }) => ({
    device: name,
    requests: count,
    totalNs,
    p50Ns,
    p99Ns,
    maxNs,
  }));
}

function spanBudgets(analysis: Analysis, scope: Scope) {
  const set = analysis.resultOf(spans)?.spans;
  if (!set) return [];
  const inScope = set.within(scope);
  const byName = group(inScope, (span) => set.nameOf(span));
  return set.statsOf(inScope).map(({ name, count, totalNs, p50Ns, p99Ns, maxNs }) => ({
    name,
    count,
    totalNs,
    p50Ns,
    p99Ns,
    maxNs,
    causesNs: keyedCauses(
      analysis.resultOf(causes)?.totalsOf(timesOf(set, byName.get(name)!)) ?? [],
    ),
  }));
}

/** What `perfloupe time --json` prints. Scripts rely on these keys. */
export const timeBudget = (analysis: Analysis, scope: Scope) => ({
  threads: threadBudgets(analysis, scope),
  disks: diskBudgets(analysis, scope),
  spans: spanBudgets(analysis, scope),
});
