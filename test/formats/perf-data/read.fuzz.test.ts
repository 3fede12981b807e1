import { expect, test } from 'vitest';
import { fuzz } from '../../support/fuzz';
import { join, MACHINES, zstdFrame } from '../tracepoint/build';
import { bytesOf, readAndDecode } from '../tracepoint/inspect';
import { PerfWriter, SAMPLE, USUAL } from './build';

const open = (bytes) => readAndDecode(bytes, 50);

test('mutated small files open or are refused', async () => {
  const samples = MACHINES.flatMap(([, machine]) => {
    const perf = new PerfWriter(machine);
    const { u32, u64 } = machine;
    const attrs = [
      perf.attr(),
      perf.attr({ sampleType: USUAL | SAMPLE.read | SAMPLE.callchain, readFormat: 8 }),
    ];
    const records = [
      perf.side(1, [u32(7, 7), u64(0, 0x9000, 0), '/bin/kiln\0']),
      perf.side(3, [u32(7, 7), 'kiln\0']),
      perf.sample(machine.switchRecord(7, 8)),
      perf.side(2, u64(1, 40)),
      perf.side(15, u32(9, 10)),
      perf.sample(machine.switchRecord(8, 7), { id: 2, middle: [u64(1, 5), u64(2, -512, 0x4010)] }),
    ];
    const packed = [perf.record(81, zstdFrame(join(records)))];
    return [
      perf.file(records, { attrs }),
      perf.pipe(records, { attrs }),
      perf.pipe(packed, { attrs }),
    ];
  });
  expect(await fuzz(samples, open)).toEqual([]);
});

test('mutated recordings open or are refused', async () => {
  const pipe = (await bytesOf('perf612-pipe-zstd-6.12/perf.data')).subarray(0, 60_000);
  expect(await fuzz([pipe, await bytesOf('perf-process-6.12/perf.data.xz')], open)).toEqual([]);
});
