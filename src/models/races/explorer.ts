import { type Actor, ACTORS, isMove, type Race } from './race';

/** A state, with all that can still happen from it. */
export interface Future<State> {
  state: State;
  next: Partial<Record<Actor, Future<State>>>;
  runs: number;
  bad: number;
  /** For each ending in reach: how many runs have it, and the plainest of them. */
  endings: Map<string, { runs: number; moves: string }>;
}

const handovers = (moves: string) => moves.match(/A+|B+/g)?.length ?? 0;

/** The shorter run comes first, then the one that changes actor less often. */
function byPlainness(a: string, b: string): number {
  return a.length - b.length || handovers(a) - handovers(b);
}

function absorb<State>(future: Future<State>, actor: Actor, after: Future<State>): void {
  future.next[actor] = after;
  future.runs += after.runs;
  future.bad += after.bad;
  for (const [id, ending] of after.endings) {
    const known = future.endings.get(id);
    const moves = actor + ending.moves;
    future.endings.set(id, {
      runs: (known?.runs ?? 0) + ending.runs,
      moves: known && byPlainness(known.moves, moves) <= 0 ? known.moves : moves,
    });
  }
}

/** Searches every interleaving. Runs that meet in one state share the rest of the search. */
export function explore<State extends object>(race: Race<State>): Future<State> {
  const seen = new Map<string, Future<State>>();

  function futureOf(state: State): Future<State> {
    const key = JSON.stringify(state);
    const known = seen.get(key);
    if (known) return known;
    const future: Future<State> = { state, next: {}, runs: 0, bad: 0, endings: new Map() };
    for (const actor of ACTORS) {
      const option = race.option(state, actor);
      if (isMove(option)) absorb(future, actor, futureOf({ ...state, ...option.changes }));
    }
    if (future.runs === 0) {
      const id = race.endingOf(state);
      future.runs = 1;
      future.bad = race.endings[id].bad ? 1 : 0;
      future.endings.set(id, { runs: 1, moves: '' });
    }
    seen.set(key, future);
    return future;
  }

  return futureOf(race.start);
}
