import { SWITCH } from '../../trace/events/sched';
import type { Header } from './header';
import type { Reading, Samples } from './samples';
import type { SideRecords } from './side-records';

const TASK_OPTION = /^(-[ptu]|--(pid|tid|uid|per-thread)\b)/;
const CGROUP_OPTION = /^(-G|--cgroup\b)/;

function isPerTask({ command, attrs }: Header, followsThreads: boolean | undefined): boolean {
  const options = command.includes('--') ? command.slice(0, command.indexOf('--')) : command;
  const has = (pattern: RegExp) => options.some((option) => pattern.test(option));
  const guess = attrs.list.some((attr) => attr.startsOnExec) || has(TASK_OPTION);
  return (followsThreads ?? guess) || has(CGROUP_OPTION);
}

/** Says which tasks, CPUs and times perf's options left out. */
export function describeCoverage(
  { sink: { coverage }, header, tally }: Reading,
  kinds: Samples['kinds'],
  { followsThreads, recordedCpus }: SideRecords,
): void {
  coverage.perTask = isPerTask(header, followsThreads);
  const switches = kinds.filter(({ type }) => type.kind === SWITCH).map(({ attr }) => attr);
  const sampled = header.attrs.list.filter(({ isDummy }) => !isDummy);
  coverage.unselectedCpus = recordedCpus.leftOutOf(switches.length > 0 ? switches : sampled);
  const backward = kinds.filter(({ attr }) => attr.writesBackward);
  if (backward.length > 0) {
    const typeIds = new Set(backward.map(({ type }) => type.id));
    coverage.addEdge({ edge: 'start', cause: 'overwritten', typeIds });
  }
  // The kernel writes a LOST record ahead of the next sample that fits, so the last loss has none.
  if (tally.unplaced > 0) coverage.addEdge({ edge: 'end', cause: 'buffer-full' });
}
