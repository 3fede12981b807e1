import { ASSIGN_LIMITS, KERNEL_STACK_DEPTH } from '../../../base/assign-limits';
import type { AssignScenario } from '../../../scenario/assign';
import { type Constraint, constraintOf } from './constraint';
import { assignEvents, type SearchObserver } from './kernel';

/** A scenario with its defaults filled in and its lists turned into masks. */
export interface Problem {
  names: string[];
  constraints: Constraint[];
  gpmax: number;
  stackDepth: number;
  freeRetries?: boolean;
}

export interface Outcome {
  /** Each event's counter, or null if the search failed or was cut short. */
  counters: number[] | null;
  /** The search reached the limit of tries, so its answer is unknown. */
  cutShort: boolean;
  restores: number;
  /** As the player counts them: every action, and the result. */
  steps: number;
}

export function problemOf(scenario: AssignScenario): Problem {
  return {
    names: scenario.events.map(({ name }, index) => name.trim() || `event ${index + 1}`),
    constraints: scenario.events.map(constraintOf),
    gpmax: scenario.maxGeneral ?? scenario.counters.general,
    stackDepth: scenario.stackDepth ?? KERNEL_STACK_DEPTH,
  };
}

export function withoutFlags(problem: Problem): Problem {
  return { ...problem, constraints: problem.constraints.map((c) => ({ ...c, overlap: false })) };
}

export type Listener = Omit<SearchObserver, 'look'> & { look(event: number, start: number): void };

/** The kernel's search, counted and bounded: with a deep stack it is factorial. */
export function search(problem: Problem, listener?: Listener): Outcome {
  const outcome: Outcome = { counters: null, cutShort: false, restores: 0, steps: 1 };
  let tries = 0;
  const observer: SearchObserver = {
    look(event, start) {
      outcome.cutShort = ++tries > ASSIGN_LIMITS.tries;
      if (outcome.cutShort) return false;
      outcome.steps += 2; // The try, and its placement or failure.
      listener?.look(event, start);
      return true;
    },
    place: (event, counter, generalCount) => listener?.place(event, counter, generalCount),
    fail: (event, refused) => listener?.fail(event, refused),
    save(event, kept) {
      outcome.steps++;
      listener?.save(event, kept);
    },
    restore(event, counter, generalCount) {
      outcome.steps++;
      outcome.restores++;
      listener?.restore(event, counter, generalCount);
    },
  };
  const { constraints, gpmax, stackDepth, freeRetries } = problem;
  const counters = constraints.map(() => 0);
  const ok = assignEvents(constraints, gpmax, counters, { stackDepth, freeRetries, observer });
  return { ...outcome, counters: ok ? counters : null };
}
