import { greatest, rollup, sum } from 'd3';
import type { Schedule } from './schedule';

export type ThreadInfo = ReturnType<typeof listThreads>[number];

/** By a thread's index: the cgroup in which it has the most events. */
function mainCgroups({ trace, threads }: Schedule): Map<number, string> {
  const byThread = rollup(
    trace.cgroupStays,
    (stays) => sum(stays, ({ events }) => events),
    ({ tid, time }) => threads.at(tid, time)?.index ?? -1,
    ({ path }) => path,
  );
  return new Map(
    Array.from(byThread, ([thread, counts]) => [
      thread,
      greatest(counts, ([, count]) => count)![0],
    ]),
  );
}

/** Each thread with all its names, by index. */
export function listThreads(schedule: Schedule) {
  const { trace, threads } = schedule;
  const cgroups = mainCgroups(schedule);
  const { strings, taskHints } = trace;
  // A process's main thread may have no event, and then only the file's task list names it.
  const nameByTid = new Map(
    [...taskHints, ...threads.all].filter(({ name }) => name).map(({ tid, name }) => [tid, name]),
  );
  return threads.all.map(({ index, tid, pid, name, earlierNames, bornNs }) => ({
    index,
    tid,
    pid: pid > 0 ? pid : undefined,
    name: strings.get(name) || 'unnamed',
    processName: pid > 0 && nameByTid.has(pid) ? strings.get(nameByTid.get(pid)!) : undefined,
    earlierNames: earlierNames && Array.from(earlierNames, (id) => strings.get(id)),
    cgroup: cgroups.get(index),
    bornNs,
  }));
}
