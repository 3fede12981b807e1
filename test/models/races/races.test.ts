import { describe, expect, test } from 'vitest';
import { play, run } from '../../../src/engine/areas/race';
import { alertSwap } from '../../../src/models/races/alert-swap';
import { lastMatch } from '../../../src/models/races/last-match';
import { wakeupState } from '../../../src/models/races/wakeup-state';
import { parseWith } from '../../../src/scenario/parse';
import { raceSchema } from '../../../src/scenario/race';

const scenario = (race, fixed, moves?) =>
  parseWith(raceSchema, { version: 1, kind: 'race', race, fixed, moves });

/** Every run, one by one, with none of the explorer's sharing. */
function allRuns(race, state = race.start, lines = []) {
  const runs = ['A', 'B'].flatMap((actor) => {
    const { changes, line } = race.option(state, actor);
    return changes ? allRuns(race, { ...state, ...changes }, [...lines, line]) : [];
  });
  return runs.length > 0 ? runs : [{ lines, state, bad: race.endings[race.endingOf(state)].bad }];
}

const inOrder = (lines, ...order) =>
  order.every((line, i) => lines.indexOf(line) > (i > 0 ? lines.indexOf(order[i - 1]) : -1));

describe.each([
  ['wakeup-state', wakeupState],
  ['alert-swap', alertSwap],
  ['last-match', lastMatch],
])('%s', (name, describeRace) => {
  test('goes wrong without the fix, and never with it', () => {
    expect(run(scenario(name, false)).bad).toBeGreaterThan(0);
    expect(run(scenario(name, true))).toMatchObject({ bad: 0, shortestBad: null });
  });

  test.each([false, true])('counts as plain enumeration does (fixed: %s)', (fixed) => {
    const race = describeRace(fixed);
    const runs = allRuns(race);
    const bad = runs.filter((one) => one.bad);
    const { survey, lattice } = play(scenario(name, fixed));
    expect(survey).toMatchObject({ interleavings: runs.length, bad: bad.length });
    expect(survey.shortestBad?.length ?? Infinity).toBe(
      Math.min(...bad.map(({ lines }) => lines.length)),
    );
    for (const { a, b, actor, ...counts } of lattice) {
      const through = runs.filter(
        ({ lines }) =>
          lines[a + b]?.[0] === actor &&
          lines.slice(0, a + b).filter((line) => line[0] === 'A').length === a,
      );
      expect(counts).toEqual({ runs: through.length, bad: through.filter((r) => r.bad).length });
    }
    const deadlocked = runs.filter(({ state }) =>
      ['A', 'B'].some((actor) => race.option(state, actor).blocked),
    );
    expect(deadlocked).toEqual([]);
  });

  test('opens on a bad run, whose order of moves ends well with the fix', () => {
    const broken = play(scenario(name, false));
    expect(broken.steps.at(-1).ending.bad).toBe(true);
    const fixed = play(scenario(name, true));
    expect(fixed.moves).toBe(broken.movesIfSwitched);
    expect(fixed.steps.at(-1).ending.bad).toBe(false);
  });
});

test('the wakeup race is exactly the order A3, B3, B4, A5', () => {
  for (const { lines, bad } of allRuns(wakeupState(false))) {
    expect(bad).toBe(inOrder(lines, 'A3', 'B3', 'B4', 'A5'));
  }
});

test('the alert is lost exactly when the swap wipes a full flag', () => {
  for (const { state, bad } of allRuns(alertSwap(false))) expect(bad).toBe(state.wiped !== null);
});

test('with the fix, a block that fills after the load makes the swap fail', () => {
  expect(run(scenario('alert-swap', true, 'AAB AAA')).played).toEqual({
    lines: ['A1', 'A2', 'B1', 'A4', 'A2', 'A5'],
    ending: null,
  });
});

test('the cached thread is freed between the read and the reference', () => {
  const { moves } = play(scenario('last-match', false));
  const { lines, ending } = run(scenario('last-match', false, moves)).played;
  expect([...lines.slice(-3), ending]).toEqual(['A2', 'B5', 'A4', 'freed-under-reader']);
});

test('a blocked move says why', () => {
  const blocked = scenario('wakeup-state', false, 'aa, bbb, b');
  const reason = 'CPU A holds the run queue lock until A6.';
  expect(() => run(blocked)).toThrow(`Move 6 cannot be made: CPU B is blocked. ${reason}`);
  const { moves, steps } = play(blocked);
  expect(moves).toBe('AABBB');
  expect(steps.at(-1).choices.B).toEqual({ kind: 'blocked', line: 'B3′', reason });
});
