import { expect, test } from 'vitest';
import { openFile } from '../../src/cli/input-files';
import { runScenario } from '../../src/engine/run';
import { identityOf } from '../../src/engine/identity';
import { decodeLink } from '../../src/scenario/link';
import { parseScenarioFile } from '../../src/scenario/scenario-file';
import { SAMPLES } from '../../src/ui/trace/opening/samples';
import { RELEASED } from '../support/released';
import { SCENARIOS } from '../support/scenarios';

const stored = RELEASED.map(({ name, text }) => ({ name, ...JSON.parse(text) }));
const sources = (type) => stored.map(({ source }) => source).filter((one) => one?.type === type);

test('there is a released scenario of every kind', () => {
  expect(new Set(stored.map(({ kind }) => kind))).toEqual(new Set(Object.keys(SCENARIOS)));
});

test.each(RELEASED)('$name opens whole, from its file and its link', async ({ text, fragment }) => {
  const scenario = JSON.parse(text);
  const step = Number(new URLSearchParams(fragment).get('step'));
  expect(parseScenarioFile(text)).toMatchObject(scenario);
  expect(await decodeLink(fragment)).toMatchObject({ view: scenario.kind, scenario, step });
});

test.each(RELEASED.filter(({ name }) => !name.includes('/trace-')))(
  '$name runs',
  async ({ text }) => {
    expect(Object.keys(await runScenario(parseScenarioFile(text)))).not.toEqual([]);
  },
);

test('the samples that links name still exist', () => {
  const names = SAMPLES.map(({ name }) => name);
  expect(sources('sample').filter(({ name }) => !names.includes(name))).toEqual([]);
});

test.each(sources('file'))(
  '$name still has the fingerprint that its link holds',
  async (source) => {
    expect(await identityOf([openFile(`public/samples/${source.name}`)])).toMatchObject(source);
  },
);
