import { type Argument, typedText } from '../input/arguments';
import { cgroupList, isCgroupOption, isEventOption } from '../input/cgroups';
import { type Command, optionsNamed } from '../input/command';
import { type EventItem, isFilterOption, listText, type Session } from '../input/session';
import { thresholdsAddEvents } from '../metrics/expand';
import { isMetricOption, type MetricRequest, wordText } from '../metrics/request';

/** A filter holds for the whole -e before it, so events with another filter need their own. */
function listsByFilter(items: readonly EventItem[]): { filter: string; items: EventItem[] }[] {
  const lists: { filter: string; items: EventItem[] }[] = [];
  for (const item of items) {
    const filter = item.members.find((event) => event.filter)?.filter ?? '';
    const last = lists.at(-1);
    if (last?.filter === filter) last.items.push(item);
    else lists.push({ filter, items: [item] });
  }
  return lists;
}

/** Metrics take no -G, so a command with no -e gets the option that gives a cgroup to all. */
function cgroupOption({ command, machine, requests }: Session, lists: EventItem[][]): string {
  const typed = command.arguments.find(isCgroupOption)?.value?.typed;
  if (typed && requests.length > 0 && !command.arguments.some(isEventOption)) {
    return `--for-each-cgroup ${typed}`;
  }
  const cgroups = cgroupList(lists, machine);
  return cgroups && `-G ${cgroups}`;
}

function eventOptions(session: Session, items: readonly EventItem[]): string[] {
  const lists = listsByFilter(items);
  return [
    ...lists.flatMap((list) => [
      `-e ${session.command.frame.quote(listText(list.items))}`,
      list.filter,
    ]),
    cgroupOption(
      session,
      lists.map((list) => list.items),
    ),
  ];
}

function metricOptions(
  { command, machine }: Session,
  { words, grouped, merged, withThresholds }: MetricRequest,
) {
  const has = (name: string) => optionsNamed(command, name).length > 0;
  return [
    `-M ${command.frame.quote(words.map(wordText).join())}`,
    grouped ? '' : '--metric-no-group',
    merged ? '' : '--metric-no-merge',
    withThresholds || !thresholdsAddEvents(words, machine, command) ? '' : '--metric-no-threshold',
    // --topdown implied it.
    has('topdown') && !has('metric-only') ? '--metric-only' : '',
  ];
}

function choosesEvents({ tool }: Command, argument: Argument): boolean {
  const isOfStat =
    argument.option === 'd' || argument.option === 'detailed' || isMetricOption(argument);
  const isOfBoth = isEventOption(argument) || isCgroupOption(argument) || isFilterOption(argument);
  return isOfBoth || (tool === 'stat' && isOfStat);
}

/** The command with `inserted` in place of its first list, and only the arguments that `keeps` accepts. */
export function rewritten(
  command: Command,
  inserted: string[],
  keeps: (argument: Argument) => boolean,
) {
  const { arguments: all, frame } = command;
  const firstList = all.findIndex(
    (own) => !keeps(own) && (isEventOption(own) || isMetricOption(own)),
  );
  const place = firstList < 0 ? all.findLastIndex(({ option }) => option) + 1 : firstList;
  const needsProgram = command.bare && !all.some(({ ofWorkload }) => ofWorkload);
  const words = [
    frame.head,
    typedText(all.slice(0, place), keeps),
    ...inserted,
    typedText(all.slice(place), keeps),
    needsProgram ? '-- ./program' : '',
  ];
  return words.filter((word) => word !== '').join(' ') + frame.tail;
}

/** The user's command with other events and metrics. Their own words stay as typed, and ours are quoted. */
export function commandWith(
  session: Session,
  items: readonly EventItem[],
  metrics?: MetricRequest,
): string {
  const { command } = session;
  const inserted = [
    ...eventOptions(session, items),
    ...(metrics ? metricOptions(session, metrics) : []),
  ];
  return rewritten(command, inserted, (argument) => !choosesEvents(command, argument));
}

/** A sentence, if each run would write over what the last one saved. */
export function sharedFileWarning(
  { arguments: all, frame, tool }: Command,
  runs: number,
): string[] {
  const has = (...names: string[]) => all.some(({ option = '' }) => names.includes(option));
  const redirects = all.some(
    ({ option, typed }) => !option && /^[2&]>(?![>&]| ?\/dev\/)/.test(typed),
  );
  const saves = tool === 'record' || (has('o', 'output') && !has('append'));
  const overwrites = saves || redirects || /\btee (?!-a)/.test(frame.tail);
  return runs > 1 && overwrites ? ['The runs write to the same file: give each its own.'] : [];
}
