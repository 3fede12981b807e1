import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import fc from 'fast-check';
import { parseScenario } from '../../../src/scenario/scenario';

export function readVectors(name) {
  const file = new URL(`../../fixtures/vectors/${name}.jsonl.gz`, import.meta.url);
  const lines = gunzipSync(readFileSync(file)).toString().trim().split('\n');
  return lines.map((line) => JSON.parse(line));
}

export const scenario = (fields) =>
  parseScenario({ version: 1, kind: 'threads', shards: 1, ...fields });

const tid = fc.integer({ min: -1, max: 60 });
const opName = fc.constantFrom('findnew', 'findnew', 'findnew', 'find', 'put', 'remove', 'remove');

export const anyOps = fc.array(fc.record({ op: opName, pid: tid, tid }), {
  maxLength: 300,
  size: 'max',
});

export const anyDesign = fc.record({
  shards: fc.constantFrom(1, 1, 2, 7, 256),
  lastMatch: fc.boolean(),
});
