import { InputError } from '../../base/input-error';
import { alertSwap } from '../../models/races/alert-swap';
import { explore } from '../../models/races/explorer';
import { lastMatch } from '../../models/races/last-match';
import { latticeOf } from '../../models/races/lattice';
import type { Race } from '../../models/races/race';
import { closestRun, replay } from '../../models/races/replay';
import { decodeState } from '../../models/races/state-decoder';
import { surveyOf } from '../../models/races/survey';
import { wakeupState } from '../../models/races/wakeup-state';
import { parseWith } from '../../scenario/parse';
import { type RaceScenario, raceSchema } from '../../scenario/race';

export { decodeState };

function study<State extends object>(
  describe: (fixed: boolean) => Race<State>,
  { fixed, moves }: RaceScenario,
) {
  const race = describe(fixed);
  const start = explore(race);
  const survey = surveyOf(race, start);
  const otherRace = describe(!fixed);
  const otherStart = explore(otherRace);
  // With the fix, the worked example is the order of moves that went wrong without it.
  const badRun = (fixed ? surveyOf(otherRace, otherStart) : survey).shortestBad ?? '';
  const example = closestRun(start, badRun);
  const played = replay(race, start, moves ?? example);
  const isComplete = played.steps.at(-1)?.ending !== null;
  return {
    fixed,
    programs: race.programs,
    survey,
    lattice: latticeOf(start),
    example,
    exampleIfSwitched: closestRun(otherStart, badRun),
    ...played,
    /** These moves, as near as they can be made with the fix switched the other way. */
    movesIfSwitched: isComplete
      ? closestRun(otherStart, played.moves)
      : replay(otherRace, otherStart, played.moves).moves,
  };
}

/** All that the view shows. */
export function play(edited: RaceScenario) {
  const scenario = parseWith(raceSchema, edited);
  const { race } = scenario;
  switch (race) {
    case 'wakeup-state':
      return { race, ...study((fixed) => wakeupState(fixed, scenario.observed), scenario) };
    case 'alert-swap':
      return { race, ...study(alertSwap, scenario) };
    case 'last-match':
      return { race, ...study(lastMatch, scenario) };
  }
}

export type RacePlay = ReturnType<typeof play>;

/** What `perfloupe run` prints. */
export function run(scenario: RaceScenario) {
  const { survey, steps, refusal } = play(scenario);
  if (refusal !== null) throw new InputError(refusal);
  return {
    ...survey,
    ...(scenario.moves !== undefined && {
      played: {
        lines: steps.flatMap(({ move }) => move?.line ?? []),
        ending: steps.at(-1)?.ending?.id ?? null,
      },
    }),
    ...(scenario.decoder && { decoded: decodeState(scenario.decoder) }),
  };
}
