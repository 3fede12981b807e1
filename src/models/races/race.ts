export type Actor = 'A' | 'B';
export const ACTORS: readonly Actor[] = ['A', 'B'];

/** One indivisible step of an actor's program. */
export interface Line {
  /** "A1", "B3". */
  id: string;
  code: string;
  /** The real function that holds it. */
  fn: string;
  /** What the upstream fix does to this line. */
  fix?: 'changed' | 'removed';
}

export interface Program {
  name: string;
  role: string;
  lines: Line[];
}

export interface Move<State> {
  line: string;
  changes: Partial<State>;
  text: string;
  /** The move that does the harm, or makes it possible. */
  harm?: boolean;
}

/** What an actor can do next: move, wait for the other, or nothing more. */
export type Option<State> = Move<State> | { line: string; blocked: string } | { finished: string };

export interface Variable {
  name: string;
  value: string;
  /** Left out when both actors see it. */
  owner?: Actor;
}

export interface Ending {
  bad: boolean;
  label: string;
  message: string;
}

/** Two actors over shared state, under sequential consistency. No run may return to a state. */
export interface Race<State extends object, EndingId extends string = string> {
  programs: Record<Actor, Program>;
  setting: string;
  start: State;
  option(state: State, actor: Actor): Option<State>;
  variables(state: State): Variable[];
  /** The most telling bad ending comes first. */
  endings: Record<EndingId, Ending>;
  /** For a state in which neither actor can move. */
  endingOf(state: State): EndingId;
}

export function isMove<State>(option: Option<State>): option is Move<State> {
  return 'changes' in option;
}

/** Builds an actor's options from one function for each of its lines. */
export type Behaviour<State, Id extends string> = Record<
  Id,
  (state: State) => Omit<Move<State>, 'line'> | { blocked: string }
>;

export function optionAt<State, Id extends string>(
  behaviour: Behaviour<State, Id>,
  line: Id | null,
  state: State,
  finished: string,
): Option<State> {
  return line === null ? { finished } : { line, ...behaviour[line](state) };
}
