import { counterList } from '../../../base/counter-names';
import { listOf, plural } from '../../../base/units';
import { countersOf } from './constraint';
import { Matching } from './matching';
import type { Problem } from './problem';

/** Why no algorithm could place every event. */
export interface Proof {
  kind: 'counters' | 'gpmax' | 'pairs';
  /** List positions of the events that cannot all be placed. */
  events: number[];
  /** The counters that they compete for. */
  counters: number[];
  message: string;
}

function tooFewCounters({ constraints, names }: Problem): Proof | undefined {
  const shortage = new Matching(constraints.map(countersOf)).shortage();
  if (!shortage) return undefined;
  const { claims: events, counters } = shortage;
  const message =
    counters.length === 0
      ? `${listOf(events.map((event) => names[event]))} can use no counter at all.`
      : `These ${events.length} events can use only ${plural(counters.length, 'counter')}: ${counterList(counters)}.`;
  return { kind: 'counters', events, counters, message };
}

/** A pair makes a second claim, on the counters one above its own. */
function tooFewForPairs({ constraints }: Problem): Proof | undefined {
  const claims = constraints.flatMap((constraint, event) => {
    const first = { event, allowed: countersOf(constraint) };
    if (!constraint.pair || constraint.fixed !== 0) return [first];
    return [first, { event, allowed: first.allowed.map((counter) => counter + 1) }];
  });
  const shortage = new Matching(claims.map(({ allowed }) => allowed)).shortage();
  if (!shortage) return undefined;
  const events = [...new Set(shortage.claims.map((claim) => claims[claim].event))];
  const { counters } = shortage;
  const message = `A pair also takes the next counter up, so these ${events.length} events need ${shortage.claims.length} places on only ${plural(counters.length, 'counter')}: ${counterList(counters)}.`;
  return { kind: 'counters', events, counters, message };
}

function overGpmax({ constraints, gpmax }: Problem): Proof | undefined {
  const onFixed = new Matching(constraints.map(countersOf), 0).size;
  const needed = constraints.length - onFixed;
  if (needed <= gpmax) return undefined;
  const general = constraints.reduce((mask, constraint) => mask | constraint.general, 0);
  const rest = onFixed > 0 ? `Fixed counters can take only ${onFixed} of the events, so ` : '';
  return {
    kind: 'gpmax',
    events: [...constraints.keys()].filter((event) => constraints[event].general !== 0),
    counters: countersOf({ general, fixed: 0 }),
    message: `${rest}${plural(needed, 'event needs', 'events need')} a general counter, and gpmax allows ${gpmax}.`,
  };
}

/** For a problem whose optimum leaves an event out. */
export function proveImpossible(problem: Problem): Proof {
  return (
    tooFewCounters(problem) ??
    tooFewForPairs(problem) ??
    overGpmax(problem) ?? {
      kind: 'pairs',
      events: [...problem.constraints.keys()],
      counters: [],
      message: 'Every way to lay the pairs on neighbouring counters leaves an event out.',
    }
  );
}
