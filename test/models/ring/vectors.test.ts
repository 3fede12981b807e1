import { expect, test } from 'vitest';
import { runRing, vectors } from './support';

test.each(vectors)('gives the driver’s answer for $name', ({ scenario, expect: answer }) => {
  const { setup, ...rest } = answer;
  expect(runRing(scenario)).toEqual({
    setup: { ...setup, samplesPerBlock: scenario.samplesPerBlock },
    ...rest,
  });
});
