import { expect, test } from 'vitest';
import { probe } from '../../../src/formats/kallsyms/probe';
import { readFiles } from '../../support/events';
import { PerfWriter } from '../perf-data/build';
import { Machine } from '../tracepoint/build';
import { noticesOf } from '../tracepoint/inspect';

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
  return readFiles({
    'perf.data': perf.file([mmap, perf.sample(machine.switchRecord(7, 8))]),
    kallsyms,
  });
}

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
  expect((await open(KALLSYMS)).symbolOf(address)).toBe(name);
});

test.each([
  ['CRLF and a BOM', `\ufeff${KALLSYMS.replaceAll('\n', '\r\n')}`],
  ['a prompt and blank lines', `root@orchard:~# cat /proc/kallsyms\n\n${KALLSYMS}\n`],
  [
    'another order and capitals',
    KALLSYMS.replaceAll('ffffffff', 'FFFFFFFF').split('\n').reverse().join('\n'),
  ],
])('a file with %s gives the same names', async (_, text) => {
  const { symbolOf } = await open(text);
  expect([0xffffffff8100012cn, 0xffffffffc0009000n].map(symbolOf)).toEqual([
    'vfs_read+0x2c',
    'vat_lock',
  ]);
});

test('addresses hidden by kptr_restrict get a notice', async () => {
  const trace = await open(KALLSYMS.replace(/^\w{16}/gm, '0'.repeat(16)));
  expect(trace.symbolOf(0x2cn)).toBeUndefined();
  expect(noticesOf(trace)).toEqual([expect.stringContaining('kptr_restrict')]);
});

test('a file from another boot is moved, and names nothing in modules', async () => {
  const trace = await open(KALLSYMS, 0xffffffff81200000n);
  expect(trace.symbolOf(0xffffffff8120012cn)).toBe('vfs_read+0x2c');
  expect(trace.symbolOf(0xffffffffc0201010n)).toBeUndefined();
  expect(noticesOf(trace)).toEqual([expect.stringContaining('another boot')]);
});

test('a trace with a line like a symbol is not taken for kallsyms', () => {
  const text = `${'kiln-71 [002] 81.000250: print: hi\n'.repeat(9)}ffffffff81000100 T vfs_read\n`;
  expect(probe(Buffer.from(text))).toBe(false);
});
