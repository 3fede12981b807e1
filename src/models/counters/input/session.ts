import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import type { Machine } from '../cpu/machine';
import { type Command, parseCommand } from './command';
import { type Item, parseEventList } from './event-syntax';
import { locate } from './located';
import { type NamedEvent, resolveEvent } from './resolve';

export type EventItem = Item<NamedEvent>;

/** A command, understood on one machine. */
export interface Session {
  machine: Machine;
  command: Command;
  /** One for each -e, and one for the events that perf adds. */
  lists: EventItem[][];
  events: NamedEvent[];
  usesDefaults: boolean;
}

/** What each further -d adds. */
const DETAILS = [
  'L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses',
  'L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses',
  'L1-dcache-prefetches,L1-dcache-prefetch-misses',
];

function defaultList({ tool, systemWide }: Command, { pmus }: Machine): string {
  if (tool === 'record') return 'cycles:P';
  return [
    systemWide ? 'cpu-clock' : 'task-clock',
    'context-switches,cpu-migrations,page-faults,cycles',
    ...['stalled-cycles-frontend', 'stalled-cycles-backend'].filter((n) => n in pmus[0].generic),
    'instructions,branches,branch-misses',
  ].join(',');
}

export function readSession(text: string, machine: Machine): Session {
  const command = parseCommand(text);
  const usesDefaults = command.lists.length === 0 && !command.hiddenEvents;
  const added = [
    ...(usesDefaults ? [defaultList(command, machine)] : []),
    ...DETAILS.slice(0, command.detail),
  ];
  const syntax = [...command.lists, ...added.map(locate)].map(parseEventList);
  if (syntax.length === 0) {
    throw new InputError(`${command.unmodelled.slice(0, 3).join(' ')} Name the events with -e.`);
  }
  if (syntax.flat().flatMap(({ members }) => members).length > STAT_LIMITS.events) {
    throw new InputError(`There are more than ${STAT_LIMITS.events} events. Take fewer at a time.`);
  }
  let count = 0;
  const lists = syntax.map((list) =>
    list.map(({ members, group }) => ({
      group,
      members: members.map((event) => resolveEvent(event, count++, machine, command.cpuType)),
    })),
  );
  const events = lists.flat().flatMap(({ members }) => members);
  return { machine, command, lists, events, usesDefaults };
}

/** An event that the user did not type. */
export function addedEvent(name: string, index: number, machine: Machine): NamedEvent {
  return resolveEvent(parseEventList(locate(name))[0].members[0], index, machine);
}

export function eventText({ spelling, modifiers }: NamedEvent): string {
  return spelling + (modifiers === '' || spelling.endsWith('/') ? modifiers : `:${modifiers}`);
}

/** The argument of -e for these items. */
export function listText(items: readonly EventItem[]): string {
  const itemText = ({ members, group }: EventItem) => {
    const list = members.map(eventText).join(',');
    return group ? `${group.name}{${list}}${group.modifiers && `:${group.modifiers}`}` : list;
  };
  return items.map(itemText).join(',');
}

/** A lone event or a group, inside a sentence. */
export function shortName(members: readonly NamedEvent[]): string {
  return members.length > 1 ? `{${members[0].typed},…}` : members[0].typed;
}
