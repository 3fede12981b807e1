import fc from 'fast-check';
import { expect, test } from 'vitest';
import { run } from '../../../src/engine/areas/assign';
import * as edits from '../../../src/ui/assign/edits';
import { EXAMPLES } from '../../../src/ui/assign/examples';
import { parse } from '../../models/counters/assign/support';

const titled = (title) => EXAMPLES.find((example) => example.title === title).scenario;

test.each([
  ['One backtrack', { greedy: { ok: false }, kernel: { ok: true, restores: 1 } }],
  ['No overlap flag', { diagnosis: { causes: ['overlap-flag'] } }],
  ['A retry uses up gpmax', { diagnosis: { causes: ['gpmax'] } }],
  ['The stack holds only two', { diagnosis: { causes: ['stack'] } }],
  ['Nothing fits', { proof: { events: [0, 1, 2, 3, 4] } }],
  [
    'Fixed counters first',
    { kernel: { assignment: ['fixed1', 'gp1', 'fixed0', 'fixed2', 'gp0'] } },
  ],
  ['A pair takes two', { kernel: { assignment: ['gp4', 'gp5', 'gp0', 'gp2'] } }],
  ['Why the stack is short', { kernel: { ok: false, restores: 5 + 5 * 4 } }],
])('the example "%s" shows what it says', (title, result) => {
  expect(run(parse(titled(title)))).toMatchObject(result);
});

/** One of the edits that the view offers, picked by three numbers. */
function edited(scenario, [kind, first, second]) {
  const counters = edits.allCounters(scenario.counters);
  if (kind === 0 || scenario.events.length === 0) return edits.addEvent(scenario);
  if (kind === 1 || counters.length === 0) {
    return edits.resize(scenario, ['general', 'fixed', 'metrics'][first % 3], second % 9);
  }
  const index = first % scenario.events.length;
  if (kind === 2) return edits.removeEvent(scenario, index);
  if (kind === 3) return edits.moveEvent(scenario, index, second % scenario.events.length);
  if (kind === 4) {
    const flag = second % 2 ? 'pair' : 'overlap';
    const isBarred = edits.flagObstacle(scenario.events[index], flag);
    return isBarred ? scenario : edits.changeEvent(scenario, index, { [flag]: true });
  }
  const counter = counters[second % counters.length];
  const isBarred = edits.edgeObstacle(scenario, index, counter);
  return isBarred ? scenario : edits.toggleEdge(scenario, index, counter);
}

test('no edits lead to a scenario that is refused', () => {
  const moves = fc.array(fc.tuple(fc.nat(6), fc.nat(50), fc.nat(50)), {
    minLength: 15,
    maxLength: 25,
  });
  const property = fc.property(fc.constantFrom(...EXAMPLES), moves, (example, picks) => {
    let { scenario } = example;
    for (const pick of picks) {
      scenario = edited(scenario, pick);
      expect(parse(scenario)).toEqual(scenario);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test('a new counter goes only to the events that could use them all', () => {
  const { events } = edits.resize(titled('A retry uses up gpmax'), 'general', 7);
  expect(events.map(({ general }) => general.length)).toEqual([2, 3, 3, 3, 7, 7]);
});

test('an event that could use every counter does so again, and no other gains one', () => {
  const scenario = titled('A retry uses up gpmax');
  const through = (...counts) =>
    counts.reduce((now, count) => edits.resize(now, 'general', count), scenario);
  expect(through(1, 12).events).toEqual(through(12).events);
  expect(through(3, 0, 6)).toEqual(scenario);
});

test('the selection goes with an event that moves', () => {
  const scenario = edits.withView(titled('One backtrack'), { selected: 2 });
  expect(edits.moveEvent(scenario, 2, 1).view).toEqual({ selected: 1 });
  expect(edits.moveEvent(scenario, 3, 2).view).toEqual({ selected: 3 });
});
