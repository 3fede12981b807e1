import { ASSIGN_LIMITS } from '../../base/assign-limits';
import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import { countersOf } from '../../models/counters/assign/constraint';
import { overlapRivals } from '../../models/counters/assign/diagnosis';
import { visitOrder } from '../../models/counters/assign/kernel';
import { problemOf, search, withoutFlags } from '../../models/counters/assign/problem';
import { endOf, stepsOf } from '../../models/counters/assign/steps';
import { compare, resultOf } from '../../models/counters/assign/result';
import { type AssignScenario, assignSchema } from '../../scenario/assign';
import { parseWith } from '../../scenario/parse';

/** What `perfloupe run` prints. */
export function run(scenario: AssignScenario) {
  const problem = problemOf(scenario);
  const comparison = compare(problem);
  if (comparison.kernel.cutShort) {
    throw new InputError(
      `With a stack of ${problem.stackDepth}, the search takes more than ${formatCount(ASSIGN_LIMITS.tries)} tries. Lower "stackDepth" or remove overlap flags.`,
    );
  }
  return resultOf(comparison);
}

/** All that the view shows. */
export function play(edited: AssignScenario) {
  const scenario = parseWith(assignSchema, edited);
  const problem = problemOf(scenario);
  const { constraints, names, gpmax, stackDepth } = problem;
  const steps = stepsOf(problem);
  const rivals = overlapRivals(constraints);
  const flags = constraints.filter(({ overlap }) => overlap).length;
  // A stack deeper than the number of flags is never full, so it changes nothing.
  const deepest = Math.min(Math.max(flags, stackDepth), ASSIGN_LIMITS.stackDepth);
  return {
    scenario,
    gpmax,
    stackDepth,
    events: constraints.map((constraint, event) => ({
      name: names[event],
      allowed: countersOf(constraint),
      overlap: constraint.overlap,
      pair: constraint.pair,
      rival: rivals[event],
    })),
    order: visitOrder(constraints),
    steps,
    kernelEnd: endOf(steps),
    greedyEnd: endOf(stepsOf(withoutFlags(problem))),
    ...compare(problem),
    byStackDepth: Array.from({ length: deepest + 1 }, (_, depth) =>
      search({ ...problem, stackDepth: depth }),
    ),
  };
}

export type AssignPlay = ReturnType<typeof play>;
