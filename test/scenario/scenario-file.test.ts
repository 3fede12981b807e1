import { expect, test } from 'vitest';
import { parseScenarioFile, scenarioTexts } from '../../src/scenario/scenario-file';
import { SCENARIOS } from '../support/scenarios';

const line = JSON.stringify(SCENARIOS.race);
const indented = JSON.stringify(SCENARIOS.race, null, 2);

test.each(['\n', '\r\n', '\r'])('numbers the lines of a file that ends them with %j', (end) => {
  const file = ['', 'not JSON', line, '  ', `${line} `, ''].join(end);
  expect([...scenarioTexts(file)]).toEqual([
    { text: 'not JSON', line: 2 },
    { text: line, line: 3 },
    { text: line, line: 5 },
  ]);
});

test('an indented scenario is one document', () => {
  expect(parseScenarioFile(`\n${indented}\n\n`)).toEqual(SCENARIOS.race);
});

test.each([
  ['several scenarios', `${line}\n${line}`, /the page opens one scenario/],
  ['a list', `[\n${line}\n]`, /one a line.*jq -c/],
  ['a comma too many', indented.replace('false', 'false,'), /not valid JSON at line 6, column 1/],
  ['typographic quotes', line.replaceAll('"', '”'), /typographic quotes/],
  ['no version', line.replace('"version":1,', ''), /version: is missing/],
  ['a version in quotes', line.replace('1', '"1"'), /version: must be the number 1/],
  ['a kind in capitals', line.replace('"race"', '"Race"'), /"kind" is one of assign.*not "Race"/],
  ['a code fence', `~~~json\n${indented}\n~~~`.replaceAll('~', '`'), /a comment or a code fence/],
])('names the cause in a file with %s', (_, file, cause) => {
  expect(() => parseScenarioFile(file)).toThrow(cause);
});
