import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import { formatCount } from '../../../base/units';
import type { Machine } from '../cpu/machine';
import { type MetricLists, metricListsOf, type SessionMetric } from '../metrics/metric-lists';
import {
  builtInRequest,
  type MetricRequest,
  metricRequests,
  metricsNamed,
} from '../metrics/request';
import type { Argument } from './arguments';
import { assignCgroups, isEventOption } from './cgroups';
import { type Command, optionsNamed, parseCommand } from './command';
import { type Item, parseEventList } from './event-syntax';
import { locate, type Located } from './located';
import { HIDDEN_EVENTS } from './perf-options';
import { type NamedEvent, RAW, resolveEvent } from './resolve';

export type EventItem = Item<NamedEvent>;

/** A command, understood on one machine. */
export interface Session {
  machine: Machine;
  command: Command;
  /** In the order of opening: one for each -e, then those of metrics, and those that -d adds. */
  lists: EventItem[][];
  /** The lists that are not those of metrics. */
  namedLists: EventItem[][];
  requests: readonly MetricRequest[];
  metricLists: MetricLists['lists'];
  metrics: SessionMetric[];
  events: NamedEvent[];
  usesDefaults: boolean;
  /** A clause on why perf exits before it opens any event. */
  fault?: string;
}

/** What each further -d adds. */
const DETAILS = [
  'L1-dcache-loads,L1-dcache-load-misses,LLC-loads,LLC-load-misses',
  'L1-icache-loads,L1-icache-load-misses,dTLB-loads,dTLB-load-misses,iTLB-loads,iTLB-load-misses',
  'L1-dcache-prefetches,L1-dcache-prefetch-misses',
];

function defaultList({ tool, systemWide }: Command, { pmus }: Machine): string {
  if (tool === 'record') return 'cycles:P';
  const [{ name, general, generic }] = pmus;
  const isInSysfs = (event: string) => name === 'cpu' && general > 0 && event in generic;
  return [
    systemWide ? 'cpu-clock' : 'task-clock',
    'context-switches,cpu-migrations,page-faults,cycles',
    ...['stalled-cycles-frontend', 'stalled-cycles-backend'].filter(isInSysfs),
    'instructions,branches,branch-misses',
  ].join(',');
}

export const isFilterOption = ({ option }: Argument) =>
  option === 'filter' || option === 'exclude-perf';

/** Each -e, with the filters that follow it. */
function typedLists({ arguments: all }: Command) {
  const lists: { text: Located; filters: string[] }[] = [];
  for (const argument of all) {
    if (isEventOption(argument) && argument.value)
      lists.push({ text: argument.value, filters: [] });
    if (isFilterOption(argument)) lists.at(-1)?.filters.push(argument.typed);
  }
  return lists;
}

/** Without a PMU, perf knows only the names that it leaves to the kernel. */
function unknownWithoutPmu(events: readonly NamedEvent[], { pmus }: Machine): string | undefined {
  const unknown = events.find(
    ({ meanings, label }) => meanings[0]?.legacy === false && !RAW.test(label),
  );
  return pmus[0].general === 0 && unknown
    ? `this machine has no PMU, so perf does not know ${unknown.typed}`
    : undefined;
}

type Plain = Pick<Session, 'machine' | 'command' | 'usesDefaults'>;

/** The session that opens these lists, then the requests' metrics, and then the `later` lists. */
export function assemble(
  plain: Plain,
  earlier: readonly EventItem[][],
  requests: readonly MetricRequest[],
  later: readonly EventItem[][] = [],
): Session {
  const { machine, command, usesDefaults } = plain;
  const eventsIn = (lists: readonly EventItem[][]) =>
    lists.flat().flatMap(({ members }) => members);
  const numbered = (lists: readonly EventItem[][], first: number) => {
    let index = first;
    const renumber = (event: NamedEvent) => ({ ...event, index: index++ });
    return lists.map((list) =>
      list.map((item) => ({ ...item, members: item.members.map(renumber) })),
    );
  };
  const before = numbered(earlier, 0);
  const {
    lists: metricLists,
    metrics,
    fault,
  } = metricListsOf(requests, machine, command, eventsIn(before).length);
  const ofMetrics = metricLists.map(({ items }) => items);
  const after = numbered(later, eventsIn([...before, ...ofMetrics]).length);
  const lists = [...before, ...ofMetrics, ...after];
  const events = eventsIn(lists);
  return {
    machine,
    command,
    usesDefaults,
    lists,
    events,
    namedLists: [...before, ...after],
    requests,
    metricLists,
    metrics,
    fault: unknownWithoutPmu(events, machine) ?? fault,
  };
}

/** Without a PMU, perf finds no table of metrics. */
function defaultMetrics(command: Command, machine: Machine): MetricRequest[] {
  const applies = command.tool === 'stat' && machine.pmus[0].general > 0;
  return applies && metricsNamed('Default', machine, command).length > 0
    ? [builtInRequest('Default')]
    : [];
}

export function readSession(text: string, machine: Machine): Session {
  const command = parseCommand(text);
  const typed = typedLists(command);
  const asked = metricRequests(command, machine);
  const usesDefaults =
    typed.length + asked.length + optionsNamed(command, ...HIDDEN_EVENTS).length === 0;
  // -T ends perf's adding of events before it comes to -d.
  const takesDetail =
    command.tool === 'stat' && optionsNamed(command, 'T', 'transaction').length === 0;
  const details = DETAILS.slice(0, takesDetail ? optionsNamed(command, 'd', 'detailed').length : 0);
  const first = usesDefaults
    ? [locate(defaultList(command, machine))]
    : typed.map((list) => list.text);
  const syntax = [...first, ...details.map(locate)].map(parseEventList);
  if (syntax.length + asked.length === 0) {
    const [{ option }] = command.unmodelled;
    throw new InputError(`${option} is not modelled. Name the events with -e.`);
  }
  if (syntax.flat().flatMap(({ members }) => members).length > STAT_LIMITS.events) {
    throw new InputError(`There are more than ${STAT_LIMITS.events} events. Take fewer at a time.`);
  }
  const cpuType = optionsNamed(command, 'cputype').at(-1)?.value?.text;
  const lists = syntax.map((list, at) =>
    list.map(({ members, group }) => ({
      group,
      members: members.map((event) => ({
        ...resolveEvent(event, 0, machine, cpuType),
        filter: typed.at(at)?.filters.join(' '),
      })),
    })),
  );
  const requests = usesDefaults ? defaultMetrics(command, machine) : asked;
  const plain = { machine, command, usesDefaults };
  const session = assemble(
    plain,
    lists.slice(0, first.length),
    requests,
    lists.slice(first.length),
  );
  if (session.events.length > STAT_LIMITS.metricEvents) {
    throw new InputError(
      `These metrics need more than ${formatCount(STAT_LIMITS.metricEvents)} events. Take fewer at a time.`,
    );
  }
  return {
    ...session,
    fault: assignCgroups(command.arguments, session.namedLists, machine) ?? session.fault,
  };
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
