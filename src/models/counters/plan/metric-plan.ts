import { assuming } from '../../../base/stat-words';
import { listOf, plural } from '../../../base/units';
import { assemble, type EventItem, listText, type Session } from '../input/session';
import { thresholdsAddEvents } from '../metrics/expand';
import { type MetricRequest, wordText } from '../metrics/request';
import { predictMetrics, summaryOfMetrics } from '../metrics/trust';
import { roundShare, simulate } from '../predict/simulate';
import { assumptionsOf } from '../predict/verdict';
import { changesTo, omissions, rearrangements, searchEvents } from './event-plan';
import { asPlain, itemsOf } from './layout';
import { type Attempt, attempt, MetricPacker, pooled, type Word } from './metric-runs';
import type { Plan } from './plan';
import { inTypedOrder } from './unit';
import { commandWith, rewritten, sharedFileWarning } from './write-command';

const POOLED = '--metric-no-group makes perf open each event once, whichever metrics need it.';
const NO_THRESHOLDS =
  '--metric-no-threshold leaves out the events that only decide which values perf highlights.';
const UNMERGED =
  '--metric-no-merge gives each metric a group of its own, not that of a larger one.';

/** Sorts the metrics by what each gets in a run of its own. */
function triage(session: Session) {
  const whole: Word[] = [];
  const tooLarge: Word[] = [];
  const leftOut: { name: string; why: string }[] = [];
  for (const text of new Set(session.metrics.map(({ name }) => name))) {
    const [name, modifiers = ''] = text.split(':');
    const alone = attempt(session, [], pooled([{ name, modifiers }]));
    const silent = alone.session.events.find(({ index }) => alone.simulation.running[index] === 0);
    if (alone.share > 0) (alone.share === 1 ? whole : tooLarge).push({ name, modifiers });
    else
      leftOut.push({
        name: text,
        why: alone.session.fault ?? `${silent?.typed} cannot count here`,
      });
  }
  return { whole, tooLarge, leftOut };
}

function searchRuns(session: Session, effort: number) {
  const { fault } = session;
  const named = {
    ...assemble(session, session.namedLists, []),
    ...(fault?.startsWith('-G') && { fault }),
  };
  const events = searchEvents(named, effort);
  const { units } = events.repaired;
  const metrics = triage(session);
  const hardware = units.filter(({ signature }) => signature !== '');
  const runs = new MetricPacker(session, events.trial, metrics.whole, hardware).fewestRuns();
  const software = units.filter((unit) => !hardware.includes(unit));
  if (software.length > 0) {
    runs[0] = {
      words: runs[0]?.words ?? [],
      units: inTypedOrder([...software, ...(runs[0]?.units ?? [])]),
    };
  }
  return { ...metrics, events, runs };
}

type Found = ReturnType<typeof searchRuns>;

/**
 * The most metrics counted together come first, and then the smallest share. A share below `floor`
 * is worth it only if no metric is left apart.
 */
function rank({ session, simulation, share }: Attempt, floor: number): number {
  const metrics = predictMetrics(session, simulation);
  const together = metrics.filter(({ trust }) => trust !== 'apart').length;
  if (share === 0) return -1;
  return share >= floor || together === metrics.length ? together + share / 2 : share - 1;
}

function lean(words: Word[]): MetricRequest {
  return { words, grouped: true, merged: true, withThresholds: false };
}

/** Without the metrics whose groups open but never get on the counters, all others can stay grouped. */
function withoutStarved(session: Session, items: EventItem[], words: Word[]): Word[] {
  const tried = attempt(session, items, lean(words));
  const starved = predictMetrics(tried.session, tried.simulation).filter(
    ({ trust }) => trust === 'none',
  );
  const rest = words.filter((word) => !starved.some(({ name }) => name === wordText(word)));
  return rest.length === words.length || rest.length === 0
    ? rest
    : withoutStarved(session, items, rest);
}

/** perf computes metrics only from groups of its own making, so its options are all that there is to choose. */
function bestCommand(session: Session, items: EventItem[], spellings: Word[][], floor = 0) {
  const mayPool = new Set(spellings[0].map(({ modifiers }) => modifiers)).size <= 1;
  const requests = spellings.flatMap((words): MetricRequest[] => {
    return [lean(words), { ...lean(words), merged: false }, ...(mayPool ? [pooled(words)] : [])];
  });
  return requests
    .map((request) => ({ request, ...attempt(session, items, request) }))
    .map((tried) => ({ ...tried, rank: rank(tried, floor) }))
    .reduce((best, next) => (next.rank > best.rank ? next : best));
}

function optionChanges(
  { requests, machine, command }: Session,
  request: MetricRequest,
  isSpelledOut: boolean,
): string[] {
  const wasTyped = (test: (typed: MetricRequest) => boolean) => requests.some(test);
  return [
    isSpelledOut &&
      request.grouped &&
      'The metrics are named one by one, so that perf groups the events of each.',
    !request.grouped && wasTyped(({ grouped }) => grouped) && POOLED,
    !request.merged && wasTyped(({ merged }) => merged) && UNMERGED,
    wasTyped(({ withThresholds }) => withThresholds) &&
      thresholdsAddEvents(request.words, machine, command) &&
      NO_THRESHOLDS,
  ].filter((change) => change !== false);
}

function watchdogAdvice(session: Session, now: Found): string | undefined {
  if (!session.machine.watchdog) return undefined;
  const machine = { ...session.machine, watchdog: false };
  const typed = assemble({ ...session, machine }, session.namedLists, session.requests);
  if (!typed.fault && simulate(typed.lists, typed).running.every((share) => share === 1)) {
    return 'With the NMI watchdog off, everything counts as typed.';
  }
  const off = searchRuns(typed, 1 / 8);
  const freed = now.tooLarge.length - off.tooLarge.length;
  const gains = [
    freed > 0 && `${plural(freed, 'more metric fits', 'more metrics fit')} whole`,
    freed >= 0 && off.runs.length < now.runs.length && `it takes ${plural(off.runs.length, 'run')}`,
  ].filter((gain) => gain !== false);
  return gains.length > 0 ? `With the NMI watchdog off, ${listOf(gains)}.` : undefined;
}

const eventsOf = ({ session }: Attempt) => listText(session.lists.flat());
const orNone = (request: MetricRequest) => (request.words.length > 0 ? request : undefined);

function oneRun(session: Session, found: Found) {
  const { events, whole, tooLarge, leftOut } = found;
  const simulation = simulate(session.lists, session);
  const typed = {
    session,
    simulation,
    share: session.fault ? 0 : Math.min(1, ...simulation.running),
  };
  const items = events.unchanged
    ? events.trial.session.lists.flat()
    : events.trial.protect(itemsOf(events.list));
  const names = [...whole, ...tooLarge];
  const asTyped = session.requests.flatMap(({ words }) => words);
  const running = withoutStarved(session, items, names);
  const spellings = [...(leftOut.length === 0 ? [asTyped] : []), names];
  if (typed.share === 0 && running.length > 0 && running.length < names.length)
    spellings.push(running);
  const best = bestCommand(session, items, spellings, typed.share);
  const words = best.request.words === running ? running : names;
  const starved = names.filter((word) => !words.includes(word)).map(wordText);
  if (typed.share > 0 && rank(typed, 0) >= best.rank) {
    return {
      ...typed,
      unchanged: true,
      words: names,
      command: rewritten(session.command, [], () => true),
      changes: [],
    };
  }
  const changes = [
    ...omissions(leftOut),
    ...(starved.length > 0
      ? [
          `Left to the further runs, since they get no value in the groups that perf makes: ${listOf(starved)}.`,
        ]
      : []),
    ...(events.unchanged
      ? []
      : [...changesTo(events, [events.list]), ...rearrangements(events.list)]),
    ...(names.length > 0
      ? optionChanges(session, best.request, best.request.words === names && leftOut.length === 0)
      : []),
  ];
  const command =
    best.session.events.length > 0 ? commandWith(session, items, orNone(best.request)) : '';
  return { ...best, unchanged: false, words, command, changes };
}

/** A plan in which perf still computes every metric, from events that count in the same run. */
export function metricPlan(session: Session): Plan {
  const found = searchRuns(session, 1 / 2);
  const { events, whole, tooLarge, leftOut } = found;
  const one = oneRun(session, found);
  const runs = found.runs.map(({ words, units }) => {
    const items = events.trial.protect(units.map(({ plain }) => plain));
    const request = pooled(words);
    return {
      words,
      list: eventsOf(attempt(session, items, request)),
      command: commandWith(session, items, orNone(request)),
    };
  });
  const rest = tooLarge.length > 0 ? bestCommand(session, [], [tooLarge]) : undefined;
  const everything = new MetricPacker(session, events.trial, one.words, events.repaired.atoms);
  const metrics = predictMetrics(one.session, one.simulation);
  const advice = one.unchanged && one.share === 1 ? undefined : watchdogAdvice(session, found);
  return {
    events: eventsOf(one),
    command: one.command,
    smallestShare: one.command ? roundShare(one.share) : 0,
    shareAtMost: roundShare(1 / everything.capacity.load),
    unchanged: one.unchanged,
    changes: one.changes,
    runs: runs.map(({ list }) => list),
    runCommands: runs.map(({ command }) => command),
    runsAtLeast: Math.min(
      runs.length,
      new MetricPacker(session, events.trial, whole, events.repaired.atoms).runsAtLeast(),
    ),
    runChanges: [
      ...omissions(leftOut),
      ...changesTo(
        events,
        found.runs.map(({ units }) => units.map((unit) => asPlain(unit))),
      ),
      ...(whole.length > 0 ? optionChanges(session, pooled(whole), false) : []),
      ...sharedFileWarning(session.command, runs.length + (rest ? 1 : 0)),
    ],
    assumptions: assumptionsOf(session),
    hasUnmodelled: one.session.events.some(({ kind }) => kind === 'foreign'),
    leftOut: [...events.repaired.leftOut, ...leftOut].map(({ name }) => name),
    metrics: {
      verdict:
        metrics.length > 0
          ? `${assuming([], summaryOfMetrics(metrics))}.`
          : 'No metric can count here.',
      runs: runs.map(({ words }) => words.map(wordText)),
      tooLarge: rest && {
        names: tooLarge.map(wordText),
        command: commandWith(session, [], rest.request),
        smallestShare: roundShare(rest.share),
      },
    },
    ...(advice && { watchdogAdvice: advice }),
  };
}
