import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { runScenario } from '../../src/engine/run';
import { decodeLink, encodeLink } from '../../src/scenario/link';
import { parseScenarioText } from '../../src/scenario/scenario';
import { scenarioTexts } from '../../src/scenario/scenario-file';
import { fuzz } from '../support/fuzz';
import { SCENARIOS } from '../support/scenarios';

const scenarios = Object.values(SCENARIOS);

test('a mutated link opens or is refused', async () => {
  const links = scenarios.map((scenario) => encodeLink({ view: scenario.kind, scenario, step: 3 }));
  expect(await fuzz(await Promise.all(links), decodeLink)).toEqual([]);
});

test('a mutated file runs or is refused', async () => {
  const files = [
    ...scenarios.map((scenario) => JSON.stringify(scenario, null, 2)),
    scenarios.map((scenario) => JSON.stringify(scenario)).join('\n'),
  ];
  const runAll = async (file) => {
    for (const { text } of scenarioTexts(file)) await runScenario(parseScenarioText(text));
  };
  expect(await fuzz(files, runAll)).toEqual([]);
});

test.each(scenarios)(
  'a sound link around a mutated $kind is refused, or can be shared on',
  async (sample) => {
    const open = async (scenario) => {
      const packed = deflateSync(JSON.stringify(scenario)).toString('base64url');
      const place = await decodeLink(`v=1&view=${sample.kind}&s=${packed}`);
      expect(await encodeLink(place).then(decodeLink).catch(String)).toEqual(place);
      await runScenario(place.scenario);
    };
    expect(await fuzz([sample], open)).toEqual([]);
  },
);
