import { groups } from 'd3';
import { formatPercent, listOf, plural } from '../../../base/units';
import { type EventItem, listText, type Session } from '../input/session';
import { watchdogClaim } from '../predict/claim';
import { roundShare, simulate } from '../predict/simulate';
import { assumptionsOf } from '../predict/verdict';
import { bestList } from './best-list';
import { Capacity } from './capacity';
import { fewestRuns, runsAtLeast } from './fewest-runs';
import { asTyped, droppedModifiers, itemsOf, type Layout, someOf } from './layout';
import type { Plan } from './plan';
import { repair, type Repaired } from './repair';
import { Trial } from './trial';
import { inTypedOrder, merged, nameOf, type Unit } from './unit';
import { commandWith, sharedFileWarning } from './write-command';

/** In the units of Trial. They keep a plan for 100 events well within a second. */
const LIST_WORK = 160_000;
const RUNS_WORK = 50_000;

/** Software events go back to where they were typed, as near as the new order allows. */
function withSoftware(layout: Layout, software: readonly Unit[]): Layout {
  const first = layout.at(0)?.units[0];
  const ordered = inTypedOrder(first ? [...software, first] : software);
  return ordered.flatMap((unit) => (unit === first ? layout : [asTyped(unit)]));
}

export function searchEvents(session: Session, effort: number) {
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
  const typedShare = session.fault ? 0 : Math.min(...simulate(session.lists, session).running);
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

type Search = ReturnType<typeof searchEvents>;

function watchdogAdvice(session: Session, now: Search): string | undefined {
  const { machine } = session;
  if (!machine.watchdog || now.typedShare === 1) return undefined;
  const { constraint } = watchdogClaim(machine.pmus[0]);
  const competes = now.repaired.units.some(({ claims }) =>
    claims.some((claim) => constraint.fixed === 0 || claim.constraint.fixed & constraint.fixed),
  );
  if (!competes) return undefined;
  const off = searchEvents({ ...session, machine: { ...machine, watchdog: false } }, 1 / 4);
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

export function omissions(leftOut: Repaired['leftOut']): string[] {
  return groups(leftOut, ({ why }) => why).map(
    ([why, events]) => `Left out, as ${why}: ${listOf(events.map(({ name }) => name))}.`,
  );
}

function padding(trial: Trial, layouts: readonly Layout[]): string[] {
  const pads = layouts.map(itemsOf).some((items) => trial.protect(items) !== items);
  return pads ? ['dummy joins lone topdown events, or perf would gather them into one group.'] : [];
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

export function rearrangements(list: Layout): string[] {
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

/** What had to be done to the typed events for them to stand in these lists. */
export function changesTo({ trial, repaired }: Search, layouts: readonly Layout[]): string[] {
  const mendsCgroups = trial.session.fault?.startsWith('-G');
  return [
    ...omissions(repaired.leftOut),
    ...repaired.changes,
    ...droppedModifiers(layouts.flat()),
    ...padding(trial, layouts),
    ...(mendsCgroups ? ['-G follows the events, and names a cgroup for each.'] : []),
  ];
}

export function eventPlan(session: Session): Plan {
  const found = searchEvents(session, 1);
  const { trial, repaired, capacity, list, unchanged } = found;
  const itemsIn = (layout: Layout) => trial.protect(itemsOf(layout));
  const items = unchanged ? session.lists.flat() : itemsIn(list);
  const events = listText(items);
  const runs = found.runs.map(itemsIn);
  const changesIn = (layouts: Layout[]) => changesTo(found, layouts);
  const advice = watchdogAdvice(session, found);
  return {
    events,
    command: events && commandWith(session, items),
    smallestShare: events ? roundShare(found.share) : 0,
    shareAtMost: roundShare(1 / capacity.load),
    unchanged,
    changes: unchanged ? [] : [...changesIn([list]), ...rearrangements(list)],
    runs: runs.map(listText),
    runCommands: runs.map((run) => commandWith(session, run)),
    runsAtLeast: Math.min(runs.length, runsAtLeast(repaired.atoms, capacity, runs.length)),
    runChanges: [
      ...changesIn(found.runs),
      ...luck(trial, found.runs),
      ...sharedFileWarning(session.command, runs.length),
    ],
    assumptions: assumptionsOf(session),
    hasUnmodelled: session.events.some(({ kind }) => kind === 'foreign'),
    leftOut: repaired.leftOut.map(({ name }) => name),
    ...(advice && { watchdogAdvice: advice }),
  };
}
