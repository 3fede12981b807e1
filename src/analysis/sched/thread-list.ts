import type { Schedule } from './schedule';

export type ThreadInfo = ReturnType<typeof listThreads>[number];

/** Each thread with all its names, by index. */
export function listThreads({ trace, threads }: Schedule) {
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
    bornNs,
  }));
}
