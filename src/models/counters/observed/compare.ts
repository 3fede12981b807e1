import { isInputError } from '../../../base/input-error';
import { formatPercent, listOf, plural } from '../../../base/units';
import { loadMachine } from '../cpu/machine';
import { readSession, type Session } from '../input/session';
import { type Prediction, predictionOf } from '../predict/prediction';
import { simulate } from '../predict/simulate';
import type { StatScenario } from '../../../scenario/stat';
import { judge } from './agreement';
import { type Rows, rowsOfEvents } from './match-rows';
import { type ObservedRow, readOutput, requireRows } from './read-output';

export interface Observation extends ObservedRow {
  /** On a hybrid, it holds for both rows. */
  agrees: boolean;
  /** On a hybrid: its row on the other PMU. */
  otherPmu?: ObservedRow;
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

async function settingsThatExplain(scenario: StatScenario, rows: Rows[]) {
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
    if (session.events.length !== rows.length) continue;
    const prediction = predictionOf(session, simulate(session.lists, session));
    if (judge(session, prediction, rows).agreeing.every(Boolean)) explaining.push(settings);
  }
  return explaining;
}

function otherCause(
  rows: readonly (Observation | null)[],
  { events, notes }: Prediction,
  { machine }: Session,
): string {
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
  if (machine.assumesCounters) return 'This guest may have fewer counters than is assumed.';
  return notes.some(({ kind }) => kind !== 'spelling')
    ? 'No setting explains it, but one of the notes may.'
    : 'No setting explains it. Another CPU or kernel, a short run, or another user of the counters could.';
}

/** `share` is the part of its time that the task spent on the first PMU's cores. */
function migration({ machine: { pmus } }: Session, share: number | undefined): string {
  if (share === undefined) return '';
  const [first, second] = pmus.map(({ cores, name }) => `${cores} (${name})`);
  if (share === 0 || share === 1) {
    return ` The task never ran on ${share === 1 ? second : first}, so nothing was counted there.`;
  }
  return ` The shares add up across both kinds of core, so the task migrated: it ran ${formatPercent(share, 0)} of the time on ${first}, and the rest on ${second}.`;
}

function verdictOn(
  comparison: Omit<Comparison, 'verdict'>,
  prediction: Prediction,
  now: StatScenario,
  session: Session,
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
      : otherCause(comparison.events, prediction, session);
  return `The output differs for ${differing} of ${plural(rows.length, 'event')}. ${cause}${unread}`;
}

/** Sets what perf printed beside the prediction. The output may also follow the command. */
export async function compare(scenario: StatScenario, session: Session, prediction: Prediction) {
  const given = scenario.observed !== undefined;
  const below = session.command.bare ? '' : scenario.events;
  const rows = scenario.observed === undefined ? readOutput(below) : requireRows(scenario.observed);
  const { matched, strangers } = rowsOfEvents(session, prediction, rows);
  if (!given && !matched.flat().some(Boolean)) return undefined;
  const { agreeing, residency } = judge(session, prediction, matched);
  const events = matched.map(([own, otherPmu], index): Observation | null => {
    const row = own ?? otherPmu;
    return row ? { ...row, agrees: agreeing[index], ...(own && otherPmu && { otherPmu }) } : null;
  });
  const explainedBy = agreeing.every(Boolean) ? [] : await settingsThatExplain(scenario, matched);
  const comparison = { events, strangers, explainedBy };
  const verdict =
    verdictOn(comparison, prediction, scenario, session) + migration(session, residency);
  return { ...comparison, verdict } satisfies Comparison;
}

/** Whether the rows of the scenario's output are those of its command's events, and no others. */
export async function isOutputOf(scenario: StatScenario): Promise<boolean> {
  try {
    const session = readSession(scenario.events, await loadMachine(scenario));
    const prediction = predictionOf(session, simulate(session.lists, session));
    const { matched, strangers } = rowsOfEvents(
      session,
      prediction,
      readOutput(scenario.observed ?? ''),
    );
    return strangers.length === 0 && matched.every((rows) => rows.some(Boolean));
  } catch (error) {
    if (isInputError(error)) return false;
    throw error;
  }
}
