import { expect, test } from 'vitest';
import { run } from '../../../../src/engine/areas/stat';
import { statVectors } from '../stat-support';

async function differences({ name, scenario, expect: expected, tolerance = 1e-4 }) {
  const { events } = await run(scenario);
  const agrees = (want, at) =>
    events[at].name === want.name &&
    events[at].status === want.status &&
    Math.abs(events[at].running - want.running) <= tolerance;
  return events.length === expected.events.length && expected.events.every(agrees) ? [] : [name];
}

test("every answer of the kernel's compiled code is met", async () => {
  const vectors = statVectors('stat');
  expect(vectors).toHaveLength(341);
  expect((await Promise.all(vectors.map(differences))).flat()).toEqual([]);
});

test('published measurements are met, or a note says why not', async () => {
  for (const vector of statVectors('stat-observed')) {
    const { scenario, knownGap, name } = vector;
    expect(await differences(vector)).toEqual(knownGap ? [name] : []);
    if (!knownGap) continue;
    const events = name.includes('system-wide')
      ? `perf stat -a -e ${scenario.events}`
      : scenario.events;
    const { notes } = await run({ ...scenario, events });
    expect(notes.map(({ message }) => message).join()).toMatch(
      /older perf|With -a|Kernels of 2022/,
    );
  }
});
