import { expect, test } from 'vitest';
import { readFiles } from '../../support/events';
import { fuzz } from '../../support/fuzz';
import { PerfWriter } from '../perf-data/build';
import { Machine } from '../tracepoint/build';
import { textOf } from '../tracepoint/inspect';

test('a mutated kallsyms opens or is refused', async () => {
  const machine = new Machine();
  const perf = new PerfWriter(machine);
  const data = perf.file([perf.sample(machine.switchRecord(7, 8))]);
  const open = async (kallsyms) =>
    (await readFiles({ data, kallsyms })).symbolOf(0xffffffffa811c1d3n);
  expect(await fuzz([await textOf('perf-lock-stacks-6.12/kallsyms.xz')], open)).toEqual([]);
});
