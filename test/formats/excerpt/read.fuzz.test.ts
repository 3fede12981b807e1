import fs from 'node:fs';
import { randomLcg } from 'd3';
import { expect, test } from 'vitest';
import { summarize } from '../../../src/engine/summary';
import { timeBudget } from '../../../src/engine/time-budget';
import { traceInfo } from '../../../src/engine/trace-queries/info';
import {
  decodeBody,
  encodeBody,
  packBody,
  unpackBody,
} from '../../../src/formats/excerpt/container';
import { sourceOfBytes } from '../../../src/trace/byte-source';
import { openBytes } from '../../engine/excerpt/support';
import { fuzz } from '../../support/fuzz';
import { fixturePath } from '../../support/read';

const FILES = ['causes', 'locks', 'spans'].map(
  (name) => new Uint8Array(fs.readFileSync(fixturePath(`released/v1/excerpt-${name}.perfloupe`))),
);
const BODIES = FILES.map((bytes) => unpackBody(sourceOfBytes(bytes), 'excerpt'));

async function useAll(bytes) {
  const analysis = await openBytes(bytes);
  const scope = analysis.scopeOf({});
  const tables = analysis.tables.map((table) => table.data(scope, 100));
  return [summarize(analysis), traceInfo(analysis), timeBudget(analysis, scope), tables];
}

const columnsIn = (value) => {
  if (value instanceof Float64Array) return value.length > 0 ? [value] : [];
  return value && typeof value === 'object' ? Object.values(value).flatMap(columnsIn) : [];
};

test('a damaged file opens or is refused', async () => {
  expect(await fuzz(FILES, useAll)).toEqual([]);
});

test('so does one that was damaged before its checksum was made', async () => {
  expect(await fuzz(BODIES, (body) => useAll(packBody(body)))).toEqual([]);
});

test('and one with wrong numbers in its columns', async () => {
  const random = randomLcg(0.5);
  const pick = (list) => list[Math.floor(random() * list.length)];
  const failures = await fuzz([{}], () => {
    const contents: Record<string, unknown> = { ...(decodeBody(pick(BODIES)) as object) };
    const { layouts: _layouts, ...results } = contents;
    const column = pick(columnsIn(pick([contents, results, results])));
    const at = Math.floor(random() * column.length);
    column[at] = pick([0, -1, 0.5, NaN, 2 ** 31, column[at] + 1, column[at] - 1, pick(column)]);
    return useAll(packBody(encodeBody(contents)));
  });
  expect(failures).toEqual([]);
});
