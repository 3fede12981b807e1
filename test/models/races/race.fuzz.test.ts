import { expect, test } from 'vitest';
import { decodeState, run } from '../../../src/engine/areas/race';
import { parseWith } from '../../../src/scenario/parse';
import { RACES, raceSchema } from '../../../src/scenario/race';
import { fuzz } from '../../support/fuzz';

test('a damaged scenario runs or is refused', async () => {
  const decoder = { value: '130', kernel: '4.4', tracer: 'ftrace' };
  const header = { version: 1, kind: 'race', fixed: false };
  const samples = RACES.map((race) => ({ ...header, race, moves: 'AAB', decoder }));
  expect(await fuzz(samples, (input) => run(parseWith(raceSchema, input)))).toEqual([]);
});

test('the decoder takes any text', async () => {
  const decode = (text) => {
    const [value, kernel = ''] = text.split(' ');
    return decodeState({ value, kernel, tracer: 'ftrace' });
  };
  expect(await fuzz(['1026 4.9.100', '0x100 5.10.223', '130 3.4'], decode)).toEqual([]);
});
