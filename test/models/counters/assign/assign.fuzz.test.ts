import { expect, test } from 'vitest';
import { play, run } from '../../../../src/engine/areas/assign';
import { fuzz } from '../../../support/fuzz';
import { parse, vectors } from './support';

test('a damaged scenario runs or is refused', async () => {
  const samples = vectors.slice(0, 21).map(({ scenario }) => ({ ...scenario, stackDepth: 3 }));
  expect(await fuzz(samples, (input) => [play(parse(input)), run(parse(input))])).toEqual([]);
});
