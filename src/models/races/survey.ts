import type { Future } from './explorer';
import type { Ending, Race } from './race';

/** What the search of all interleavings found. */
export interface Survey {
  interleavings: number;
  bad: number;
  /** The moves of the shortest run that goes wrong. */
  shortestBad: string | null;
  /** Each with the number of runs that have it, and the shortest of them. */
  endings: (Ending & { id: string; runs: number; moves: string | null })[];
}

export function surveyOf<State extends object>(race: Race<State>, start: Future<State>): Survey {
  const endings = Object.entries(race.endings).map(([id, ending]) => ({
    id,
    ...ending,
    ...(start.endings.get(id) ?? { runs: 0, moves: null }),
  }));
  const badRuns = endings.flatMap(({ bad, moves }) => (bad && moves !== null ? [moves] : []));
  return {
    interleavings: start.runs,
    bad: start.bad,
    shortestBad: badRuns.sort((a, b) => a.length - b.length).at(0) ?? null,
    endings,
  };
}
