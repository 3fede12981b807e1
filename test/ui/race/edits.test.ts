import { expect, test } from 'vitest';
import { play } from '../../../src/engine/areas/race';
import { alertSwap } from '../../../src/models/races/alert-swap';
import { explore } from '../../../src/models/races/explorer';
import { lastMatch } from '../../../src/models/races/last-match';
import { wakeupState } from '../../../src/models/races/wakeup-state';
import { withFix, withMove, withRace } from '../../../src/ui/race/edits';
import { scenarioOf } from '../../../src/ui/race/examples';

const switched = (place) => withFix(place, play(place.scenario));

function badRuns({ next, bad }, moves = '') {
  if (bad === 0) return [];
  const onward = Object.entries(next).flatMap(([actor, after]) => badRuns(after, moves + actor));
  return onward.length > 0 ? onward : [moves];
}

test.each([
  ['wakeup-state', wakeupState, 22],
  ['alert-swap', alertSwap, 139],
  ['last-match', lastMatch, 85],
])('the fix on and off gives back every bad run of %s, at its step', (race, model, count) => {
  const runs = badRuns(explore(model(false)));
  expect(runs).toHaveLength(count);
  for (const [index, moves] of runs.entries()) {
    const step = moves.length - (index % 5);
    const place = { scenario: { ...scenarioOf(race), moves }, step };
    expect(switched(switched(place))).toEqual(place);
  }
});

test('a move made with the fix on is the run that switching it off translates', () => {
  const fixed = switched({ scenario: { ...scenarioOf('wakeup-state'), moves: 'AAAB' }, step: 1 });
  const moved = withMove(fixed, play(fixed.scenario), 'B');
  expect(switched(moved).scenario).toMatchObject({ fixed: false, moves: 'AB' });
});

test('choosing the open race starts it afresh, and keeps the others', () => {
  const own = { scenario: { ...scenarioOf('last-match'), moves: 'AB' }, step: 2 };
  const other = switched(withRace(own, 'alert-swap'));
  const afresh = withRace(other, 'alert-swap');
  expect(afresh.scenario.fixed).toBe(false);
  expect(withRace(afresh, 'last-match')).toEqual(own);
});
