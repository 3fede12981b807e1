import type { RacePlay } from '../../engine/areas/race';
import type { Actor } from '../../models/races/race';
import type { RaceId, RaceScenario } from '../../scenario/race';
import { scenarioOf } from './examples';

export interface RacePlace {
  scenario: RaceScenario;
  step: number;
}

/** A new run. It is the user's own now, so the one from before the fix was switched is let go. */
export function withRun({ scenario }: RacePlace, moves: string | undefined, step = 0): RacePlace {
  return { scenario: { ...scenario, moves, beforeSwitch: undefined }, step };
}

/** The actor's next move from the step on show, in place of the rest of the run. */
export function withMove(place: RacePlace, play: RacePlay, actor: Actor): RacePlace {
  const index = Math.min(place.step, play.moves.length);
  if (play.steps[index].choices[actor].kind !== 'move') return place;
  return withRun(place, play.moves.slice(0, index) + actor, index + 1);
}

/**
 * Switches the fix. A run has no exact twin on the other side, and translating it there and back
 * would change it, so the original is kept for the way back.
 */
export function withFix({ scenario, step }: RacePlace, play: RacePlay): RacePlace {
  const { moves, beforeSwitch } = scenario;
  const fixed = !scenario.fixed;
  const index = Math.min(step, play.moves.length);
  const isAtEnd = index === play.moves.length;
  if (beforeSwitch) {
    const lastStep = (beforeSwitch.moves ?? play.exampleIfSwitched).length;
    // A step that the other run is too short for, or the end of a run, became the other's last.
    const wasLeftThere = isAtEnd && beforeSwitch.step >= Math.min(index, lastStep);
    const stepped = isAtEnd ? lastStep : Math.min(index, lastStep);
    return {
      scenario: { ...scenario, fixed, moves: beforeSwitch.moves, beforeSwitch: undefined },
      step: wasLeftThere ? beforeSwitch.step : stepped,
    };
  }
  const switched = moves === undefined ? play.exampleIfSwitched : play.movesIfSwitched;
  return {
    scenario: {
      ...scenario,
      fixed,
      moves: moves && switched,
      beforeSwitch: { moves, step: index },
    },
    // The end of a run is what the fix changes, so whoever is there stays there.
    step: play.steps[index].ending ? switched.length : Math.min(index, switched.length),
  };
}

/** Another race, as it was left. Choosing the open race starts it afresh. */
export function withRace({ scenario, step }: RacePlace, race: RaceId): RacePlace {
  const { decoder, observed, shelved = [], race: open, fixed, moves, beforeSwitch } = scenario;
  const isUntouched = !fixed && moves === undefined && step === 0;
  const left =
    open === race || isUntouched ? [] : [{ race: open, fixed, moves, beforeSwitch, step }];
  const others = [...shelved.filter((run) => run.race !== race && run.race !== open), ...left];
  const earlier = open === race ? undefined : shelved.find((run) => run.race === race);
  const { step: earlierStep, ...run } = earlier ?? { step: 0 };
  return {
    scenario: {
      ...scenarioOf(race),
      ...run,
      decoder,
      observed: open === race && race === 'wakeup-state' ? undefined : observed,
      shelved: others.length > 0 ? others.sort((a, b) => a.race.localeCompare(b.race)) : undefined,
    },
    step: earlierStep,
  };
}
