import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { assignSchema } from '../../../../src/scenario/assign';
import { parseWith } from '../../../../src/scenario/parse';

export const parse = (input) => parseWith(assignSchema, input);

export const scenarioOf = (general, events, more = {}) =>
  parse({ version: 1, kind: 'assign', counters: { general }, events, ...more });

/** Scenarios with the answers that Linux 6.12's own code gives. */
export const vectors = gunzipSync(readFileSync('test/fixtures/vectors/assign.jsonl.gz'))
  .toString()
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export const example = (name) =>
  parse(vectors.find((vector) => vector.name === `example/${name}`).scenario);
