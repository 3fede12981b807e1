import { expect, test } from 'vitest';
import { isKallsyms } from '../../src/symbols/kallsyms';
import { PerfWriter } from '../formats/perf-data/build';
import { Machine } from '../formats/tracepoint/build';
import { bytesOf, textOf } from '../formats/tracepoint/inspect';
import { analyseFiles, noticesOf, unpackFixture } from '../support/events';

const KALLSYMS = `0000000000001000 A cpu_debug_store
ffffffff81000000 T _text
ffffffff81000000 T startup_64
ffffffff81000100 T vfs_read
ffffffff81000200 T _etext
ffffffffc0001000 t vat_fill\t[vat]
ffffffffc0009000 b vat_lock\t[vat]
`;
const machine = new Machine();
const perf = new PerfWriter(machine);

function open(kallsyms, textAt = 0xffffffff81000000n) {
  const mmap = perf.side(1, [
    machine.u32(-1, 0),
    machine.u64(textAt, 0x200, textAt),
    '[kernel.kallsyms]_text\0',
  ]);
  return analyseFiles({
    'perf.data': perf.file([mmap, perf.sample(machine.switchRecord(7, 8))]),
    kallsyms,
  });
}

const nameOf = ({ names }, address) => names.kernelSymbol(Number(BigInt.asIntN(64, address)));

test.each([
  [0xffffffff8100012cn, 'vfs_read+0x2c'],
  [0xffffffff81000004n, 'startup_64+0x4'],
  [0xffffffffc0001010n, 'vat_fill+0x10'],
  [0xffffffffc0009000n, 'vat_lock'],
  [0xffffffff81000300n, undefined],
  [0xffffffffc0005000n, undefined],
  [0xffff888100000000n, undefined],
  [0x1008n, undefined],
])('address %s is %s', async (address, name) => {
  expect(nameOf(await open(KALLSYMS), address)).toBe(name);
});

test.each([
  ['CRLF and a BOM', `\ufeff${KALLSYMS.replaceAll('\n', '\r\n')}`],
  ['a prompt and blank lines', `root@orchard:~# cat /proc/kallsyms\n\n${KALLSYMS}\n`],
  [
    'another order and capitals',
    KALLSYMS.replaceAll('ffffffff', 'FFFFFFFF').split('\n').reverse().join('\n'),
  ],
])('a file with %s gives the same names', async (_, text) => {
  const analysis = await open(text);
  expect(nameOf(analysis, 0xffffffff8100012cn)).toBe('vfs_read+0x2c');
  expect(nameOf(analysis, 0xffffffffc0009000n)).toBe('vat_lock');
});

test('addresses hidden by kptr_restrict are refused', async () => {
  const analysis = await open(KALLSYMS.replace(/^\w{16}/gm, '0'.repeat(16)));
  expect(nameOf(analysis, 0x2cn)).toBeUndefined();
  expect(noticesOf(analysis, 'symbols-refused')).toEqual([
    expect.stringContaining('kptr_restrict'),
  ]);
});

test('a file from another boot is moved, and names nothing in modules', async () => {
  const analysis = await open(KALLSYMS, 0xffffffff81200000n);
  expect(nameOf(analysis, 0xffffffff8120012cn)).toBe('vfs_read+0x2c');
  expect(nameOf(analysis, 0xffffffffc0201010n)).toBeUndefined();
  expect(noticesOf(analysis, 'kallsyms-moved')).toHaveLength(1);
});

test("another kernel's file is refused, and does not block the right one", async () => {
  const data = await bytesOf('perf-lock-stacks-6.12/perf.data.xz');
  const right = await textOf('perf-lock-stacks-6.12/kallsyms.xz');
  // Each function is 0x40 bytes further on than the one before, as after a rebuild.
  let moved = 0n;
  const wrong = right.replace(/^ffffffff[89ab]\w{7}(?= [tT] (?!_s?text))/gm, (address) =>
    (BigInt(`0x${address}`) + (moved += 0x40n)).toString(16),
  );
  const refused = await analyseFiles({ data, wrong });
  expect(refused.names.usedFiles).toEqual([]);
  expect(noticesOf(refused, 'symbols-refused')).toEqual([
    expect.stringContaining('another kernel'),
  ]);
  const both = await analyseFiles({ data, right, wrong });
  expect(both.names.usedFiles.map(({ name }) => name)).toEqual(['right']);
});

test('a kallsyms in an archive is refused if its build id differs', async () => {
  const data = await bytesOf('profile-dwarf/perf.data.xz');
  const files = await unpackFixture('recorded/shop-symbols/symbols.tar.xz');
  const [, kallsyms] = Object.entries(files).find(([name]) => name.endsWith('kallsyms'));
  const analysis = await analyseFiles({
    data,
    [`[kernel.kallsyms]/${'ab'.repeat(20)}/kallsyms`]: kallsyms,
  });
  expect(noticesOf(analysis, 'symbols-refused')).toEqual([
    expect.stringContaining('build ids differ'),
  ]);
});

test('a trace with a line like a symbol is not taken for kallsyms', () => {
  expect(
    isKallsyms(`${'kiln-71 [002] 81.000250: print: hi\n'.repeat(9)}ffffffff81000100 T vfs_read\n`),
  ).toBe(false);
});
