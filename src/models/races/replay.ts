import type { Future } from './explorer';
import { type Actor, ACTORS, type Ending, isMove, type Race, type Variable } from './race';

/** What an actor can do from a step. */
export type Choice =
  | { kind: 'move'; line: string; runs: number; bad: number }
  | { kind: 'blocked'; line: string; reason: string }
  | { kind: 'finished'; reason: string };

export interface RaceStep<State> {
  /** The move that led here; null at the start. */
  move: { actor: Actor; line: string; harm: boolean } | null;
  text: string;
  fn: string;
  state: State;
  variables: Variable[];
  choices: Record<Actor, Choice>;
  ending: (Ending & { id: string }) | null;
}

export interface Replay<State> {
  /** The moves that could be made. */
  moves: string;
  steps: RaceStep<State>[];
  /** Why the next move of those asked for could not. */
  refusal: string | null;
}

function choiceOf<State extends object>(
  race: Race<State>,
  future: Future<State>,
  actor: Actor,
): Choice {
  const option = race.option(future.state, actor);
  if ('finished' in option) return { kind: 'finished', reason: option.finished };
  if ('blocked' in option) return { kind: 'blocked', line: option.line, reason: option.blocked };
  const { runs = 0, bad = 0 } = future.next[actor] ?? {};
  return { kind: 'move', line: option.line, runs, bad };
}

function viewOf<State extends object>(race: Race<State>, future: Future<State>) {
  const { state, next } = future;
  const id = next.A || next.B ? null : race.endingOf(state);
  return {
    state,
    variables: race.variables(state),
    choices: { A: choiceOf(race, future, 'A'), B: choiceOf(race, future, 'B') },
    ending: id === null ? null : { id, ...race.endings[id] },
  };
}

/** Plays `moves`, a string of A and B, as far as they can be made. */
export function replay<State extends object>(
  race: Race<State>,
  start: Future<State>,
  moves: string,
): Replay<State> {
  const steps: RaceStep<State>[] = [
    { move: null, text: race.setting, fn: '', ...viewOf(race, start) },
  ];
  let future = start;
  for (const [index, letter] of Array.from(moves).entries()) {
    const actor = letter === 'A' ? 'A' : 'B';
    const { name, lines } = race.programs[actor];
    const option = race.option(future.state, actor);
    if (!isMove(option)) {
      const why =
        'blocked' in option ? `is blocked. ${option.blocked}` : `is done. ${option.finished}`;
      const refusal = `Move ${index + 1} cannot be made: ${name} ${why}`;
      return { moves: moves.slice(0, index), steps, refusal };
    }
    future = future.next[actor] ?? future;
    steps.push({
      move: { actor, line: option.line, harm: option.harm ?? false },
      text: option.text,
      fn: lines.find(({ id }) => id === option.line)?.fn ?? '',
      ...viewOf(race, future),
    });
  }
  return { moves, steps, refusal: null };
}

/** The complete run that keeps closest to `wishes`, which may come from another version of the race. */
export function closestRun<State>(start: Future<State>, wishes: string): string {
  let moves = '';
  let future = start;
  for (let wish = 0; future.next.A || future.next.B; wish++) {
    const actor = ACTORS.find(
      (candidate) => future.next[candidate] && (wishes[wish] ?? candidate) === candidate,
    );
    if (!actor) continue;
    moves += actor;
    future = future.next[actor] ?? future;
  }
  return moves;
}
