import { listOf } from '../../../base/counter-names';
import { plural } from '../../../base/units';
import { loadMachine } from '../cpu/machine';
import { GENERIC_NAMES } from '../input/legacy-names';
import { readSession, type Session } from '../input/session';
import { type Answer, type Prediction, predictionOf } from '../predict/prediction';
import { simulate } from '../predict/simulate';
import type { StatScenario } from '../../../scenario/stat';
import { type ObservedRow, readOutput, requireRows } from './read-output';

/** Timer jitter and a last, unfinished cycle move real shares by about this much. */
const TOLERANCE = 0.02;
const TRUNCATION = 0.01;

export interface Observation extends ObservedRow {
  agrees: boolean;
}

export interface Comparison {
  /** For each event, in the order typed: its row in the output, if it has one. */
  events: (Observation | null)[];
  /** The names of rows that belong to no event of the command. */
  strangers: string[];
  /** Other settings under which every row would agree. */
  explainedBy: { smt: boolean; watchdog: boolean }[];
  verdict: string;
}

/** perf may add :u to a name, or wrap it in the name of a PMU. */
function partsOf(printed: string) {
  const lowerCase = printed.toLowerCase();
  const wrapped = /^(cpu\w*)\/([^/]*)\/:?(\w*)$/.exec(lowerCase);
  const inner = wrapped ? wrapped[2] : lowerCase;
  const [, name = inner, own = ''] = /^(.*)[:/]([ukhigsbrpdew]{0,6})$/.exec(inner) ?? [];
  const modes = (own + (wrapped?.[3] ?? '')).replace(/[^ukh]/g, '');
  return { pmu: wrapped?.[1], name: GENERIC_NAMES.get(name) ?? name, modes };
}

/** For each event, its row: with the same modifiers if there is one, and in order among equals. */
function rowsOfEvents(session: Session, { events }: Prediction, rows: readonly ObservedRow[]) {
  const free = rows.map((row) => ({ row, ...partsOf(row.name) }));
  const matched: (ObservedRow | undefined)[] = events.map(() => undefined);
  const wanted = session.events.map(({ label, modifiers }) => ({
    name: partsOf(label).name,
    modes: modifiers.replace(/[^ukh]/g, ''),
  }));
  for (const needsModes of [true, false]) {
    for (const [index, event] of wanted.entries()) {
      const at = free.findIndex(
        ({ name, pmu, modes }) =>
          name === event.name &&
          (!needsModes || modes === event.modes) &&
          (!pmu || pmu === 'cpu' || pmu === (events[index].pmu ?? pmu)),
      );
      if (at >= 0) matched[index] ??= free.splice(at, 1)[0].row;
    }
  }
  const isOtherHalf = ({ pmu, name }: (typeof free)[number]) =>
    pmu === session.machine.pmus[1]?.name && wanted.some((event) => event.name === name);
  return {
    matched,
    strangers: free.filter((row) => !row.pmu || !isOtherHalf(row)).map(({ row }) => row.name),
  };
}

function agrees(row: ObservedRow, { status, running }: Answer): boolean {
  const isSilent = (either: Answer['status']) => either.startsWith('not-');
  if (isSilent(row.status) || isSilent(status)) return row.status === status;
  const gap = running - row.running;
  return gap >= -TOLERANCE && gap <= TOLERANCE + (row.truncated ? TRUNCATION : 0);
}

async function settingsThatExplain(scenario: StatScenario, rows: (ObservedRow | undefined)[]) {
  const { smt, watchdog } = scenario;
  const explaining = [];
  for (const settings of [
    { smt, watchdog: !watchdog },
    { smt: !smt, watchdog },
    { smt: !smt, watchdog: !watchdog },
  ]) {
    const changesBoth = settings.smt !== smt && settings.watchdog !== watchdog;
    if (changesBoth && explaining.length > 0) break;
    const session = readSession(scenario.events, await loadMachine({ ...scenario, ...settings }));
    const { events } = predictionOf(session, simulate(session.lists, session));
    if (rows.every((row, index) => !row || agrees(row, events[index]))) explaining.push(settings);
  }
  return explaining;
}

function otherCause(rows: readonly (Observation | null)[], { events, notes }: Prediction): string {
  const differing = rows.flatMap((row, index) =>
    row?.agrees === false ? [{ row, event: events[index] }] : [],
  );
  const hardware = rows.filter((row, index) => row && events[index].counters.length > 0);
  if (hardware.length > 0 && hardware.every((row) => row?.status === 'not-supported')) {
    return 'No hardware event opened, as in a virtual machine without a PMU.';
  }
  if (
    differing.every(
      ({ row, event }) => row.status === 'not-counted' && event.status === 'multiplexed',
    )
  ) {
    return 'A run shorter than one rotation leaves the last events uncounted.';
  }
  return notes.some(({ kind }) => kind !== 'spelling')
    ? 'No setting explains it, but one of the notes may.'
    : 'No setting explains it. Another CPU or kernel, a short run, or another user of the counters could.';
}

function verdictOn(
  comparison: Omit<Comparison, 'verdict'>,
  prediction: Prediction,
  now: StatScenario,
) {
  const rows = comparison.events.filter((row) => row !== null);
  const differing = rows.filter((row) => !row.agrees).length;
  if (rows.length === 0) return 'No row of this output is an event of the command.';
  const missing = comparison.events.length - rows.length;
  const unread = missing > 0 ? ` It has no readable row for ${plural(missing, 'other')}.` : '';
  if (differing === 0)
    return `The output agrees with the prediction for ${plural(rows.length, 'event')}.${unread}`;
  const onOff = (on: boolean) => (on ? 'on' : 'off');
  const settings = comparison.explainedBy.map(({ smt, watchdog }) =>
    listOf([
      ...(smt === now.smt ? [] : [`SMT ${onOff(smt)}`]),
      ...(watchdog === now.watchdog ? [] : [`the watchdog ${onOff(watchdog)}`]),
    ]),
  );
  const cause =
    settings.length > 0
      ? `All would agree with ${settings.join(', or with ')}.`
      : otherCause(comparison.events, prediction);
  return `The output differs for ${differing} of ${plural(rows.length, 'event')}. ${cause}${unread}`;
}

/** Sets what perf printed beside the prediction. The output may also follow the command. */
export async function compare(scenario: StatScenario, session: Session, prediction: Prediction) {
  const given = scenario.observed !== undefined;
  const below = session.command.bare ? '' : scenario.events;
  const rows = scenario.observed === undefined ? readOutput(below) : requireRows(scenario.observed);
  const { matched, strangers } = rowsOfEvents(session, prediction, rows);
  if (!given && !matched.some(Boolean)) return undefined;
  const events = prediction.events.map((event, index) => {
    const row = matched[index];
    return row ? { ...row, agrees: event.modelled === false || agrees(row, event) } : null;
  });
  const modelled = matched.map((row, index) =>
    prediction.events[index].modelled === false ? undefined : row,
  );
  const differs = events.some((row) => row?.agrees === false);
  const explainedBy = differs ? await settingsThatExplain(scenario, modelled) : [];
  const comparison = { events, strangers, explainedBy };
  return {
    ...comparison,
    verdict: verdictOn(comparison, prediction, scenario),
  } satisfies Comparison;
}
