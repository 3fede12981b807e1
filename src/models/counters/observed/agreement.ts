import { median } from 'd3';
import type { Session } from '../input/session';
import type { Answer, Prediction } from '../predict/prediction';
import type { Rows } from './match-rows';
import type { ObservedRow } from './read-output';

/** Timer jitter and a last, unfinished cycle move real shares by about this much. */
const TOLERANCE = 0.02;
const TRUNCATION = 0.01;

interface Pairing {
  row: ObservedRow;
  answer: Answer;
  /** On a hybrid, the index of the PMU that both are for. */
  half?: number;
}

/** `residency` is the part of the time in which the task was where this PMU counts. */
function agrees({ row, answer: { status, running } }: Pairing, residency = 1): boolean {
  if (residency === 0 && status !== 'not-supported') return row.status === 'not-counted';
  const isSilent = (either: Answer['status']) => either.startsWith('not-');
  if (isSilent(row.status) || isSilent(status)) return row.status === status;
  const gap = running * residency - row.running;
  return gap >= -TOLERANCE && gap <= TOLERANCE + (row.truncated ? TRUNCATION : 0);
}

/** The part of its time that a task spent on the first half, if the two halves' parts add up. */
function residencyOf(pairings: readonly Pairing[]): number | undefined {
  const [first, second] = [0, 1].map((half) =>
    median(
      pairings.filter(
        (own) => own.half === half && own.answer.running > 0 && own.row.status !== 'not-supported',
      ),
      ({ row, answer }) => row.running / answer.running,
    ),
  );
  if (first === undefined || second === undefined) return undefined;
  return Math.abs(first + second - 1) <= 2 * TOLERANCE + TRUNCATION
    ? first / (first + second)
    : undefined;
}

/** For each event, whether its rows agree with the prediction. One with no row does. */
export function judge(
  { machine, command }: Session,
  { events }: Prediction,
  matched: readonly Rows[],
) {
  const halfOf = (pmu?: string) =>
    pmu ? machine.pmus.findIndex(({ name }) => name === pmu) : undefined;
  const pairings = events.map((event, index) =>
    [event, event.otherPmu].flatMap((answer, side): Pairing | [] => {
      const row = matched[index][side];
      return row && answer && event.modelled !== false
        ? { row, answer, half: halfOf(answer.pmu) }
        : [];
    }),
  );
  const residency = command.systemWide ? undefined : residencyOf(pairings.flat());
  const timeOn = (half?: number) =>
    residency === undefined || half === undefined ? 1 : [residency, 1 - residency][half];
  const agreeing = pairings.map((own) =>
    own.every((pairing) => agrees(pairing, timeOn(pairing.half))),
  );
  return { agreeing, residency };
}
