import fs from 'node:fs';
import { expect, test } from 'vitest';
import { summaryOfFiles } from '../../support/events';
import { fixturePath } from '../../support/read';

const saved = (name) =>
  fs.readFileSync(fixturePath(`recorded/perf612-lock-6.12/${name}.txt`), 'utf8');
const rowsOf = async (content) => (await summaryOfFiles({ 'locks.txt': content })).lockReport.rows;

test.each([
  [
    'lock-contention',
    {
      contended: 15,
      waitNs: 1.6e9,
      maxWaitNs: 181.27e6,
      type: 'mutex',
      caller: 'do_syscall_64+0x87',
    },
  ],
  [
    'lock-contention-threads',
    { contended: 6, avgWaitNs: 151.03e6, pid: '310', comm: 'B: journal' },
  ],
  ['lock-contention-addr', { address: 'ffffffffc06481c0', symbol: 'config_mutex (mutex)' }],
])('%s opens with every row', async (name, first) => {
  const rows = await rowsOf(saved(name));
  expect(rows[0]).toMatchObject(first);
  expect(rows).toHaveLength(saved(name).trim().split('\n').length - 2);
});

test.each([
  ['CRLF and a BOM', (text) => `\ufeff${text.replaceAll('\n', '\r\n')}`],
  ['UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['prompts', (text) => `$ sudo perf lock con -ab sleep 1\n${text}$ `],
  ['NUL padding', (text) => text.replaceAll('\n', '\0\0\n')],
  ['a note above the heading', (text) => `Сата 灿跺 ✅\n${text}`],
  ['a note above that starts like a heading', (text) => `contended acquired locks follow\n${text}`],
  ['such a note in the table', (text) => text.replace('\n\n', '\ntotal wait max wait were high\n')],
  ['mail quoting', (text) => text.replace(/^/gm, '> ')],
  ['decimal commas', (text) => text.replace(/(\d)\.(\d\d) /g, '$1,$2 ')],
  [
    "-v's stacks",
    (text) => text.replace(/0x87\n/g, '$&\t\t\t0xffffffff81000000  mutex_lock+0x1\n'),
  ],
])('%s changes nothing', async (_, change) => {
  expect(await rowsOf(change(saved('lock-contention')))).toEqual(
    await rowsOf(saved('lock-contention')),
  );
});

test.each([
  ['caller', 'caller Laë Dömä', 'Laë Dömä'],
  ['caller', 'caller 灿跺 ✅', '灿跺 ✅'],
  ['avg wait', 'p99 wait', 'p99 wait type caller'],
])('a heading with %s changed to %s is refused by line and text', async (title, changed, named) => {
  await expect(
    rowsOf(`$ perf\n${saved('lock-contention').replace(title, changed)}`),
  ).rejects.toThrow(
    `Line 2 of locks.txt is the heading of a perf lock contention table, but "${named}" in it`,
  );
});

test('prose that starts with a column title is no table', async () => {
  await expect(rowsOf('acquired the lock at last\n')).rejects.toThrow('no trace events');
});

test('the output of -x has nanoseconds', async () => {
  const text =
    '# output: contended, total wait, max wait, avg wait, type, caller\n19, 194232, 21415, 10222, spinlock, process_one_work+0x1f0\n';
  expect(await rowsOf(text)).toEqual([
    {
      contended: 19,
      waitNs: 194232,
      maxWaitNs: 21415,
      avgWaitNs: 10222,
      type: 'spinlock',
      caller: 'process_one_work+0x1f0',
    },
  ]);
});

test('beside a recording, the recording opens', async () => {
  const trace = '  a-1 [000] ..... 1.000000: contention_begin: ffff888000001000 (flags=MUTEX)\n';
  expect((await summaryOfFiles({ 'locks.txt': saved('lock-contention'), trace })).events).toBe(1);
});

test("owners' stacks are not more waiters", async () => {
  const { lockReport, notices } = await summaryOfFiles({
    'locks.txt': [
      ' contended   total wait     max wait     avg wait         type   caller',
      '        40      2.00 ms     90.00 us     50.00 us        mutex   crate_take+0x31',
      '=== owner stack trace ===',
      '        25      1.50 ms     90.00 us     60.00 us        mutex   crate_sort+0x1f0',
    ].join('\n'),
  });
  expect(lockReport.rows).toMatchObject([{ caller: 'crate_take+0x31' }]);
  expect(notices.map(({ kind }) => kind)).toContain('owner-stacks');
});
