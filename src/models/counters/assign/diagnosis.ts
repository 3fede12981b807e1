import { ASSIGN_LIMITS } from '../../../base/assign-limits';
import { formatCount, listOf, plural } from '../../../base/units';
import { type Constraint, weightOf } from './constraint';
import { type Problem, search } from './problem';

export type Cause = 'overlap-flag' | 'stack' | 'gpmax' | 'unsaved-choice' | 'unknown';

/** Why the kernel fails where a solution exists. */
export interface Diagnosis {
  /** All of them must be lifted for the search to succeed. */
  causes: Cause[];
  message: string;
  /** The least change to the scenario with which it succeeds. */
  remedy?: { flag: number[]; stackDepth: number; maxGeneral: number };
}

/**
 * For each event, a rival that its first choice could starve: one that is no lighter, and shares
 * some but not all of its general counters. Such a mask needs the overlap flag.
 */
export function overlapRivals(constraints: readonly Constraint[]): (number | null)[] {
  return constraints.map((own) => {
    if (own.pair || own.fixed !== 0) return null;
    const rival = constraints.findIndex(
      (other) =>
        weightOf(other) >= weightOf(own) &&
        (own.general & other.general) !== 0 &&
        (own.general & ~other.general) !== 0,
    );
    return rival < 0 ? null : rival;
  });
}

/** Fewest first, so that the first set to succeed has no cause to spare. */
const CAUSE_SETS: Cause[][] = [
  ['gpmax'],
  ['stack'],
  ['overlap-flag'],
  ['stack', 'gpmax'],
  ['overlap-flag', 'gpmax'],
  ['overlap-flag', 'stack'],
  ['overlap-flag', 'stack', 'gpmax'],
];

function withFlags(problem: Problem, events: readonly number[]): Problem {
  const constraints = problem.constraints.map((constraint, event) =>
    events.includes(event) ? { ...constraint, overlap: true } : constraint,
  );
  return { ...problem, constraints };
}

const succeeds = (problem: Problem) => search(problem).counters !== null;

function leastFrom(first: number, last: number, works: (value: number) => boolean) {
  for (let value = first; value <= last; value++) if (works(value)) return value;
  return undefined;
}

/** `lifted` is the problem without its causes; `unflagged` are the flags that it may need. */
function explain(problem: Problem, causes: Cause[], lifted: Problem, unflagged: number[]) {
  let flag = unflagged;
  for (const event of unflagged) {
    const fewer = flag.filter((other) => other !== event);
    if (succeeds(withFlags(lifted, fewer))) flag = fewer;
  }
  const flagged = withFlags(lifted, flag);
  const stackDepth =
    leastFrom(problem.stackDepth, lifted.stackDepth, (depth) =>
      succeeds({ ...flagged, stackDepth: depth }),
    ) ?? lifted.stackDepth;
  const mostCounted = problem.constraints.length + stackDepth * ASSIGN_LIMITS.general;
  const maxGeneral = leastFrom(problem.gpmax, Math.max(problem.gpmax, mostCounted), (gpmax) =>
    succeeds({ ...flagged, stackDepth, gpmax, freeRetries: false }),
  );

  const names = listOf(flag.map((event) => problem.names[event]));
  const reasons = [
    flag.length > 0 &&
      `${names} ${flag.length > 1 ? 'have' : 'has'} no overlap flag, so the first choice is final`,
    causes.includes('stack') &&
      `the stack holds ${plural(problem.stackDepth, 'saved state')} and this search needs ${stackDepth}`,
    causes.includes('gpmax') &&
      `a restore does not give back nr_gp, so a retry uses up the gpmax of ${problem.gpmax}`,
  ].filter((reason) => reason !== false);
  return {
    causes,
    message: `${reasons.length > 1 ? 'The causes' : 'The cause'}: ${reasons.join('; and ')}.`,
    ...(maxGeneral !== undefined && { remedy: { flag, stackDepth, maxGeneral } }),
  };
}

/** Finds the cause by experiment: lifts the kernel's limits until the same search succeeds. */
export function diagnose(problem: Problem): Diagnosis {
  const { constraints } = problem;
  const rivals = overlapRivals(constraints);
  const unflagged = [...rivals.keys()].filter((i) => rivals[i] !== null && !constraints[i].overlap);
  let cutShort = false;
  for (const causes of CAUSE_SETS) {
    const flags = causes.includes('overlap-flag') ? unflagged : [];
    const lifted = {
      ...problem,
      stackDepth: causes.includes('stack') ? ASSIGN_LIMITS.stackDepth : problem.stackDepth,
      freeRetries: causes.includes('gpmax'),
    };
    const outcome = search(withFlags(lifted, flags));
    if (outcome.counters) return explain(problem, causes, lifted, flags);
    cutShort ||= outcome.cutShort;
  }
  if (cutShort) {
    return {
      causes: ['unknown'],
      message: `The cause is unknown: even with more flags, a deeper stack and free retries the search finds no solution in ${formatCount(ASSIGN_LIMITS.tries)} tries.`,
    };
  }
  return {
    causes: ['unsaved-choice'],
    message:
      'The cause: the choice for a pair, or for an event that may use a fixed counter, is never taken back.',
  };
}
