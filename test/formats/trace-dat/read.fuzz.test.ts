import { expect, test } from 'vitest';
import { fuzz } from '../../support/fuzz';
import { ID, MACHINES } from '../tracepoint/build';
import { readAndDecode } from '../tracepoint/inspect';
import { DatWriter } from './build';

const samples = MACHINES.flatMap(([, machine]) => {
  const dat = new DatWriter(machine);
  const { u32, u64, long } = machine;
  const entries = [
    machine.switchRecord(7, 8),
    machine.record(ID.stack, {}, u32(1), long(0xc104)),
    machine.record(ID.bprint, {}, long(0xc104, 0xd000), 'oak\0', u32(2)),
    machine.record(ID.irq, {}, machine.u16(3), u32(5 << 16), 'eth0\0'),
    machine.record(ID.print, {}, long(0xc104), 'x'.repeat(120)),
  ].map((record) => dat.entry(record, 1));
  const page = dat.page(1000, [dat.timeEntry(30, 2n ** 30n), Array(12).fill(entries)], 3);
  const buffers = { '': [[page], [page]], probe: [[page], []] };
  const options = [
    [7, '5\0'],
    [14, u32(3, 1), u64(0)],
    [12, u64(1), u32(1, 1, 2), u64(4, 6, 1, 3, 1, 1)],
  ];
  const settings = { options, kallsyms: '0000c100 T vat_fill\n', printk: '0xd000 : "%s %*d"\n' };
  return [
    dat.version6(buffers, settings),
    ...['none', 'zlib', 'zstd'].map((compression) =>
      dat.version7(buffers, { ...settings, compression }),
    ),
  ];
});

test('mutated files open or are refused', async () => {
  expect(await fuzz(samples, readAndDecode)).toEqual([]);
});
