import fs from 'node:fs';
import { asyncBufferFromFile, parquetReadObjects } from 'hyparquet';
import { afterAll, expect, test } from 'vitest';
import { perfloupe, SAMPLE, scratchFolder } from '../support/command';

const folder = scratchFolder(afterAll);
const query = (sql, ...flags) => perfloupe(['query', sql, SAMPLE, ...flags]);

test('JSON is one array, however many rows there are', () => {
  const { stdout } = query('-- a file may start so\nfrom range(10001) t(n)', '--json');
  expect(JSON.parse(stdout)).toEqual(Array.from({ length: 10_001 }, (_, n) => ({ n })));
});

test('CSV keeps all digits, and text stays text', () => {
  const { stdout } = query(`select -9007199254740993 as n, '=a,b' as s, null as z`, '--csv');
  expect(stdout).toBe(`n,s,z\n-9007199254740993,"'=a,b",\n`);
});

test("a mistake exits with 2 and DuckDB's message", () => {
  const { status, stdout, stderr } = query('selec 1');
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain('syntax error at or near "selec"');
});

test('Parquet names the host and the recording, and replaces no file', async () => {
  const file = `${folder}/out.parquet`;
  const sql = `select 'web1' as host, 18446744073709551615::ubigint as u, -sum(1) as n, 0.5 as f, [1] as l`;
  expect(query(sql, '--parquet', file).status).toBe(0);
  expect(await parquetReadObjects({ file: await asyncBufferFromFile(file) })).toEqual([
    { host: 'web1', recording: SAMPLE, u: 2n ** 64n - 1n, n: -1n, f: 0.5, l: '[1]' },
  ]);
  const written = fs.readFileSync(file);
  const { status, stderr } = query('select 1', '--parquet', file);
  expect([status, stderr]).toEqual([2, expect.stringContaining('exists')]);
  expect(fs.readFileSync(file)).toEqual(written);
});
