import type { ObservedSleep, RaceScenario } from '../../scenario/race';
import { explore } from './explorer';
import { replay } from './replay';
import { wakeupState } from './wakeup-state';

/**
 * The wakeup race with a real sleep's names, at the step that records it as R. Every run that does
 * so emits the same three events in the same order, so the plainest stands for them all.
 */
export function raceOfObservedSleep(observed: ObservedSleep) {
  const race = wakeupState(false, observed);
  const start = explore(race);
  const { moves, steps } = replay(race, start, start.endings.get('misreported')?.moves ?? '');
  const scenario: RaceScenario = {
    version: 1,
    kind: 'race',
    race: 'wakeup-state',
    fixed: false,
    moves,
    observed,
    // The decoder stands beside the sleep's facts, so it shows the value that the race records.
    decoder: { value: '0', kernel: '5.10', tracer: 'ftrace' },
  };
  return { scenario, step: steps.findIndex(({ move }) => move?.harm) };
}
