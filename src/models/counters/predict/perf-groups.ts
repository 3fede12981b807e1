import type { Pmu } from '../cpu/pmu';
import type { Meaning, NamedEvent } from '../input/resolve';
import type { EventItem } from '../input/session';

/** An event as perf hands it to the kernel, with its group's modifiers. */
export interface Member {
  event: NamedEvent;
  /** Absent for a software event. */
  meaning?: Meaning;
  modifiers: string;
  /** perf keeps it in a group, since its name has "slots" or "topdown" in it. */
  topdown: boolean;
}

export function isTopdown({ label }: NamedEvent, meaning: Meaning | undefined, pmu: Pmu): boolean {
  return (
    pmu.metrics > 0 &&
    meaning?.legacy === false &&
    /slots|topdown/.test(label) &&
    !label.includes('uops_retired.slots')
  );
}

/** The index of the PMU on which an event's answer is given. */
export function homeOf({ members }: EventItem, event: NamedEvent): number {
  const decides = event.kind === 'core' ? event : members.find(({ kind }) => kind === 'core');
  return decides?.meanings.findIndex(Boolean) ?? 0;
}

function membersOf(item: EventItem, pmu: Pmu, pmuIndex: number): Member[] {
  const ofLeader = item.group?.modifiers ?? '';
  const ofOthers = ofLeader && ofLeader.replace(/[De]/g, '');
  const members: Member[] = [];
  for (const event of item.members) {
    const meaning = event.meanings[pmuIndex];
    if (!meaning && event.kind !== 'software') continue;
    const modifiers = event.modifiers + (event === item.members[0] ? ofLeader : ofOthers);
    members.push({ event, meaning, modifiers, topdown: isTopdown(event, meaning, pmu) });
  }
  return members;
}

function rank({ topdown, event }: Member): number {
  return topdown ? Number(!event.label.includes('slots')) : 2;
}

const slotsFirst = (members: Member[]) => members.sort((a, b) => rank(a) - rank(b));

/**
 * Once a list has a lone topdown event, perf lets any topdown event join the group before it, if
 * a topdown event leads that group. The other members of a group that was robbed go on by themselves.
 */
function joinNeighbours(groups: Member[][]): Member[][] {
  const joined: Member[][] = [];
  for (const group of groups) {
    const previous = joined.at(-1);
    const joins = previous?.[0].topdown;
    if (joins) previous.push(...group.filter(({ topdown }) => topdown));
    const rest = joins ? group.filter(({ topdown }) => !topdown) : group;
    if (rest.length > 0) joined.push(rest);
  }
  return joined;
}

/** The groups that perf makes of one -e on one PMU: parse_events__sort_events_and_fix_groups(). */
export function perfGroups(list: readonly EventItem[], pmu: Pmu, pmuIndex: number): Member[][] {
  const groups: Member[][] = [];
  const gathered: Member[] = [];
  for (const item of list) {
    const members = membersOf(item, pmu, pmuIndex);
    if (item.members.length === 1 && members[0]?.topdown) {
      if (gathered.push(members[0]) === 1) groups.push(gathered);
    } else if (members.length > 0) groups.push(members);
  }
  if (pmu.metrics > 0) groups.forEach(slotsFirst);
  return gathered.length > 0 ? joinNeighbours(groups) : groups;
}
