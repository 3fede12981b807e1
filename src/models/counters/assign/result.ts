import { ASSIGN_LIMITS } from '../../../base/assign-limits';
import { counterName } from '../../../base/counter-names';
import { formatCount, plural } from '../../../base/units';
import { diagnose, type Diagnosis } from './diagnosis';
import { NO_COUNTER } from './kernel';
import { type Optimum, optimum } from './optimum';
import { type Outcome, type Problem, search, withoutFlags } from './problem';
import { type Proof, proveImpossible } from './proof';

/** The three algorithms on one problem, and why they differ. */
export interface Comparison {
  greedy: Outcome;
  kernel: Outcome;
  optimal: Optimum;
  verdict: string;
  proof?: Proof;
  diagnosis?: Diagnosis;
}

function successVerdict(count: number, greedy: Outcome, kernel: Outcome): string {
  if (count === 0) return 'There are no events to place.';
  const all = count === 1 ? 'the event' : count === 2 ? 'both events' : `all ${count} events`;
  return greedy.counters
    ? `The kernel places ${all} with no backtracking.`
    : `Greedy fails, but the kernel places ${all} after ${plural(kernel.restores, 'backtrack')}.`;
}

export function compare(problem: Problem): Comparison {
  const count = problem.constraints.length;
  const greedy = search(withoutFlags(problem));
  const kernel = search(problem);
  const optimal = optimum(problem.constraints, problem.gpmax);
  const outcomes = { greedy, kernel, optimal };
  if (kernel.counters) return { ...outcomes, verdict: successVerdict(count, greedy, kernel) };
  if (optimal.placed < count) {
    const verdict = `No assignment exists: at most ${optimal.placed} of ${plural(count, 'event')} can run at once.`;
    return { ...outcomes, verdict, proof: proveImpossible(problem) };
  }
  if (kernel.cutShort) {
    const verdict = `A solution exists, but the search was stopped after ${formatCount(ASSIGN_LIMITS.tries)} tries, so whether it finds one is unknown.`;
    return { ...outcomes, verdict };
  }
  const verdict = `The kernel fails, although all ${count} events could run at once.`;
  return { ...outcomes, verdict, diagnosis: diagnose(problem) };
}

function assignmentOf({ counters }: Outcome) {
  return counters ? { ok: true, assignment: counters.map(counterName) } : { ok: false };
}

/** The comparison with counters by name, as scripts read it. */
export function resultOf({ greedy, kernel, optimal, verdict, proof, diagnosis }: Comparison) {
  return {
    greedy: assignmentOf(greedy),
    kernel: { ...assignmentOf(kernel), restores: kernel.restores, steps: kernel.steps },
    optimal: {
      placed: optimal.placed,
      assignment: optimal.counters.map((held) => (held === NO_COUNTER ? null : counterName(held))),
    },
    verdict,
    ...(proof && { proof: { ...proof, counters: proof.counters.map(counterName) } }),
    ...(diagnosis && { diagnosis }),
  };
}
