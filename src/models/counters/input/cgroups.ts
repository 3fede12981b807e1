import { quote } from 'shlex';
import type { Machine } from '../cpu/machine';
import { inPerfOrder } from '../predict/perf-groups';
import type { Argument } from './arguments';
import type { EventItem } from './session';
import type { Word } from './shell-words';

export interface Cgroup {
  name: string;
  /** Ready for a shell. */
  typed: string;
}

export const isCgroupOption = ({ option }: Argument) => option === 'G' || option === 'cgroup';
export const isEventOption = ({ option }: Argument) => option === 'e' || option === 'event';

/** The names of one -G, each with the quotes that it stood in. An empty one means no cgroup. */
function cgroupsIn({ text, typed }: Word): (Cgroup | undefined)[] {
  const names = text.split(',');
  const [, mark = '', inside] = /^(")([^"]*)"$/.exec(typed) ?? ['', '', typed];
  const pieces = /['"\\]/.test(inside) ? [] : inside.split(',');
  return names.map((name, at) => {
    const own = pieces.length === names.length ? mark + pieces[at] + mark : quote(name);
    return name ? { name, typed: names.length === 1 ? typed : own } : undefined;
  });
}

/**
 * Gives the events their cgroups as perf does: the nth name of all -G goes to the nth event that
 * perf has made, and a first -G with one name to every event so far. Returns why perf exits, if it does.
 */
export function assignCgroups(
  all: readonly Argument[],
  lists: readonly EventItem[][],
  machine: Machine,
) {
  if (!all.some(isCgroupOption)) return undefined;
  for (const { members } of lists.flat()) for (const event of members) event.cgroups = [];
  let [listsSoFar, named] = [0, 0];
  let fault: string | undefined;
  for (const argument of all) {
    if (isEventOption(argument)) listsSoFar++;
    if (!isCgroupOption(argument) || !argument.value) continue;
    if (listsSoFar === 0) fault = '-G must follow an -e';
    const opened = lists
      .slice(0, listsSoFar || undefined)
      .flatMap((list) => inPerfOrder(list, machine));
    const cgroups = cgroupsIn(argument.value);
    const given = named + cgroups.length === 1 ? opened.map(() => cgroups[0]) : cgroups;
    for (const [at, cgroup] of given.entries()) {
      const { event, pmuIndex = 0 } = opened.at(named + at) ?? {};
      if (cgroup && event?.cgroups) event.cgroups[pmuIndex] = cgroup;
      else if (cgroup) fault ??= '-G names more cgroups than there are events before it';
    }
    named += cgroups.length;
  }
  return fault;
}

/** The value of the -G that gives each event of these lists its cgroup, or "" if none has one. */
export function cgroupList(lists: readonly EventItem[][], machine: Machine): string {
  const typed = lists.flatMap((list) =>
    inPerfOrder(list, machine).map(({ event, pmuIndex, item }) => {
      // An event that the plan added goes with its group.
      const owner = event.cgroups ? event : item.members.find(({ cgroups }) => cgroups);
      return owner?.cgroups?.[pmuIndex]?.typed ?? '';
    }),
  );
  return new Set(typed).size === 1 ? typed[0] : typed.join(',');
}
