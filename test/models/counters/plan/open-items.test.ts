import { expect, test } from 'vitest';
import { loadMachine } from '../../../../src/models/counters/cpu/machine';
import { readSession } from '../../../../src/models/counters/input/session';
import { OpenItems } from '../../../../src/models/counters/plan/open-items';
import { simulate } from '../../../../src/models/counters/predict/simulate';
import { scenario, statVectors } from '../stat-support';

const sessionOf = async (given) => readSession(given.events, await loadMachine(given));

function simulated(items, session) {
  const { running, runs } = simulate([items], session);
  return { running, offers: runs.reduce((sum, { rotation }) => sum + rotation.offers, 0) };
}

test('items that are used again give what a fresh simulation gives, in any order', async () => {
  const hybrid = scenario('{cpu_atom/cycles/,cs},cpu_core/r1c0/,branches:D,cycles', 'alderlake');
  const scenarios = [hybrid, ...statVectors('stat').map((vector) => vector.scenario)];
  let compared = 0;
  for (const given of scenarios) {
    const session = await sessionOf(given);
    const openItems = new OpenItems(session);
    const typed = session.lists.flat();
    for (const items of [typed, typed.toReversed(), typed]) {
      const shares = openItems.sharesOf(items);
      if (!shares) continue;
      expect({ given, ...shares }).toEqual({ given, ...simulated(items, session) });
      compared++;
    }
  }
  expect(compared).toBeGreaterThan(scenarios.length);
});

test.each([
  ['a lone topdown event', 'slots,cycles,topdown-retiring', 'icelake'],
  ['a group that is refused', '{r1c0,r2c0,r3c0,r4c0,r5c0}', 'skylake'],
  ['a weak group that perf breaks up', '{r1c0,r2c0,r3c0,r4c0,r5c0}:W,cycles', 'skylake'],
])('a list with %s is left to the full simulation', async (_, events, cpu) => {
  const session = await sessionOf(scenario(events, cpu));
  expect(new OpenItems(session).sharesOf(session.lists.flat())).toBeUndefined();
});
