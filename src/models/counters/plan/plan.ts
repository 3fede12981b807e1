import { groups } from 'd3';
import { listOf } from '../../../base/counter-names';
import { formatPercent, plural } from '../../../base/units';
import { commandWith } from '../input/command';
import { type EventItem, listText, type Session } from '../input/session';
import { watchdogClaim } from '../predict/claim';
import { roundShare } from '../predict/prediction';
import { simulate } from '../predict/simulate';
import { bestList } from './best-list';
import { Capacity } from './capacity';
import { fewestRuns, runsAtLeast } from './fewest-runs';
import { asTyped, droppedModifiers, itemsOf, type Layout, someOf } from './layout';
import { repair, type Repaired } from './repair';
import { Trial } from './trial';
import { inTypedOrder, merged, nameOf, type Unit } from './unit';

/** In the units of Trial. They keep a plan for 100 events well within a second. */
const LIST_WORK = 160_000;
const RUNS_WORK = 50_000;

export interface Plan {
  /** One list that starves nothing. It is empty if no event can count. */
  events: string;
  command: string;
  /** The smallest share in it, and one that no list can exceed. */
  smallestShare: number;
  shareAtMost: number;
  /** No better list was found than the one that was typed. */
  unchanged: boolean;
  changes: string[];
  /** Lists in each of which everything counts all the time. */
  runs: string[];
  runCommands: string[];
  /** No plan that keeps the groups whole has fewer runs. */
  runsAtLeast: number;
  runChanges: string[];
  /** Events that cannot count on this machine at all. */
  leftOut: string[];
  /** Present where turning the NMI watchdog off helps. */
  watchdogAdvice?: string;
}

/** Software events go back to where they were typed, as near as the new order allows. */
function withSoftware(layout: Layout, software: readonly Unit[]): Layout {
  const first = layout.at(0)?.units[0];
  const ordered = inTypedOrder(first ? [...software, first] : software);
  return ordered.flatMap((unit) => (unit === first ? layout : [asTyped(unit)]));
}

function search(session: Session, effort: number) {
  const trial = new Trial(session);
  const repaired = repair(trial);
  const hardware = repaired.units.filter(({ signature }) => signature !== '');
  const software = repaired.units.filter(({ signature }) => signature === '');
  const capacity = new Capacity(session.machine, hardware);
  const runs = fewestRuns(trial, hardware, capacity, RUNS_WORK * effort);
  const unitsOfRuns = runs.map((run) => run.flatMap(({ units }) => units));
  const best = bestList(trial, hardware, capacity, unitsOfRuns, LIST_WORK * effort);
  const smallestOf = (items: EventItem[]) => Math.min(1, ...trial.shares(items));
  const [list, share] =
    runs.length === 1 && best.smallest < 1 ? [runs[0], 1] : [best.layout, best.smallest];
  const typedShare = Math.min(...simulate(session.lists, session).running);
  // Several -e become one, which perf may group in another way.
  const unchanged = typedShare >= share && smallestOf(session.lists.flat()) === typedShare;
  return {
    trial,
    repaired,
    capacity,
    typedShare,
    unchanged: unchanged && repaired.units.length > 0,
    share: unchanged ? typedShare : share,
    list: withSoftware(list, software),
    runs: runs.with(0, withSoftware(runs[0], software)).filter((run) => run.length > 0),
  };
}

type Search = ReturnType<typeof search>;

function watchdogAdvice(session: Session, now: Search): string | undefined {
  const { machine } = session;
  const { constraint } = watchdogClaim(machine.pmus[0]);
  const competes = now.repaired.units.some(({ claims }) =>
    claims.some((claim) => constraint.fixed === 0 || claim.constraint.fixed & constraint.fixed),
  );
  if (!machine.watchdog || now.typedShare === 1 || !competes) return undefined;
  const off = search({ ...session, machine: { ...machine, watchdog: false } }, 1 / 4);
  const gains =
    off.typedShare === 1
      ? ['everything counts as typed']
      : [
          off.repaired.splitGroups < now.repaired.splitGroups &&
            (off.repaired.splitGroups > 0
              ? 'fewer groups need splitting'
              : 'no group needs splitting'),
          off.share > now.share && `the smallest share is ${formatPercent(off.share, 2)}`,
          off.runs.length < now.runs.length && `it takes ${plural(off.runs.length, 'run')}`,
        ].filter((gain) => gain !== false);
  if (gains.length === 0) return undefined;
  return `With the NMI watchdog off, ${listOf(gains)}.`;
}

function omissions({ leftOut }: Repaired): string[] {
  return groups(leftOut, ({ why }) => why).map(
    ([why, events]) => `Left out, as ${why}: ${listOf(events.map(({ name }) => name))}.`,
  );
}

function padding(trial: Trial, layouts: readonly Layout[]): string[] {
  const pads = layouts.map(itemsOf).some((items) => trial.protect(items) !== items);
  return pads ? ['dummy joins lone topdown events, or perf would gather them into one group.'] : [];
}

function hybridScope({ machine: { pmus }, events }: Session): string[] {
  const onBoth = events.some(({ meanings }) => meanings[0] && meanings[1]);
  return onBoth
    ? [`The plan is for ${pmus[0].name}. On ${pmus[1].name} its shares may be lower.`]
    : [];
}

function luck(trial: Trial, runs: readonly Layout[]): string[] {
  const lucky = runs.flatMap((run, at) => {
    const units = run.flatMap((block) => block.units);
    const corrupts = units.some(({ claims }) => claims.some((claim) => claim.corrupts));
    return corrupts && !trial.allCount([merged(units)]) ? `run ${at + 1}` : [];
  });
  if (lucky.length === 0) return [];
  return [
    `Only the fast path gets ${someOf(lucky)} past the HT bug's limit, which takes an idle sibling thread.`,
  ];
}

function rearrangements(list: Layout): string[] {
  const shared = list.filter(({ units }) => units.length > 1);
  const joiners = shared.flatMap(({ units }) => units.slice(1).map(({ item }) => nameOf(item)));
  const hardware = list.flatMap(({ units }) => units).filter(({ signature }) => signature !== '');
  const isReordered = inTypedOrder(hardware).some((unit, at) => unit !== hardware[at]);
  return [
    joiners.length > 0 &&
      `${someOf(joiners)} ${joiners.length > 1 ? 'join' : 'joins'} a group, so that the rotation has fewer turns.`,
    isReordered && 'The order is changed, so that neighbours fit together.',
  ].filter((change) => change !== false);
}

export function planFor(session: Session): Plan {
  const found = search(session, 1);
  const { trial, repaired, capacity, list, unchanged } = found;
  const textOf = (layout: Layout) => listText(trial.protect(itemsOf(layout)));
  const events = unchanged ? listText(session.lists.flat()) : textOf(list);
  const runs = found.runs.map(textOf);
  const changesIn = (layouts: Layout[]) => [
    ...omissions(repaired),
    ...repaired.changes,
    ...droppedModifiers(layouts.flat()),
    ...padding(trial, layouts),
    ...hybridScope(session),
  ];
  const advice = watchdogAdvice(session, found);
  return {
    events,
    command: events && commandWith(session.command, events),
    smallestShare: events ? roundShare(found.share) : 0,
    shareAtMost: roundShare(1 / capacity.load),
    unchanged,
    changes: unchanged ? [] : [...changesIn([list]), ...rearrangements(list)],
    runs,
    runCommands: runs.map((run) => commandWith(session.command, run)),
    runsAtLeast: Math.min(runs.length, runsAtLeast(repaired.atoms, capacity, runs.length)),
    runChanges: [...changesIn(found.runs), ...luck(trial, found.runs)],
    leftOut: repaired.leftOut.map(({ name }) => name),
    ...(advice && { watchdogAdvice: advice }),
  };
}
