import { act, renderHook } from '@testing-library/react';
import { beforeEach, expect, test } from 'vitest';
import {
  arriveAt,
  editScenario,
  openScenario,
  redo,
  showView,
  undo,
  useScenario,
  useWorkspace,
} from '../../../src/ui/shell/workspace';
import { useAnswer } from '../../../src/ui/worker/use-answer';
import { SCENARIOS } from '../../support/scenarios';

const typed = (events) => ({ ...SCENARIOS.stat, events });
const sheet = () => useWorkspace.getState().sheets.stat;
const after = (...moves) => moves.map((move) => (move(), sheet().scenario.events));

beforeEach(() => {
  useWorkspace.setState(useWorkspace.getInitialState());
  openScenario(typed('a'), 5);
});

test('undo and redo restore the scenario with its step, and stop at the ends', () => {
  editScenario(typed('b'), { step: 0 });
  expect(after(undo, undo)).toEqual(['a', 'a']);
  expect(sheet().step).toBe(5);
  expect(after(redo, redo)).toEqual(['b', 'b']);
  undo();
  editScenario(typed('c'));
  expect(after(redo, undo)).toEqual(['c', 'a']);
});

test('edits in a row with one key are undone together', () => {
  for (const text of ['ab', 'abc']) editScenario(typed(text), { merge: 'events' });
  editScenario(typed('x'), { merge: 'other' });
  expect(after(undo, undo, redo)).toEqual(['abc', 'a', 'abc']);
  editScenario(typed('abcd'), { merge: 'events' });
  expect(after(undo)).toEqual(['abc']);
});

test('each view has its own history, which coming back to it leaves alone', () => {
  editScenario(typed('b'));
  openScenario(SCENARIOS.race);
  expect(after(undo)).toEqual(['b']);
  arriveAt({ view: 'stat', scenario: sheet().scenario, step: 2 });
  expect(after(undo)).toEqual(['a']);
});

test('a view opens on its example, and stepping is no edit', () => {
  showView('race');
  const { result } = renderHook(() => useScenario('race', SCENARIOS.race));
  act(() => result.current.setStep(4));
  expect(result.current).toMatchObject({ scenario: SCENARIOS.race, step: 4 });
  expect(useWorkspace.getState().sheets.race.past).toEqual([]);
});

test('of the questions that come during an answer only the last is asked, and a refusal keeps the value', async () => {
  const asked = [];
  const ask = ([step]) => new Promise((resolve, reject) => asked.push({ step, resolve, reject }));
  const { result, rerender } = renderHook((step) => useAnswer([step], ask), { initialProps: 1 });
  rerender(2);
  rerender(3);
  await act(async () => asked[0].resolve('one'));
  await act(async () => asked[1].reject(new Error('No.')));
  expect(asked.map(({ step }) => step)).toEqual([1, 3]);
  expect(result.current).toEqual({ value: 'one', question: [1], error: 'No.', pending: false });
});
