import { expect, test } from 'vitest';
import { readFiles } from '../support/events';
import { fuzz } from '../support/fuzz';
import { outcomeOf } from '../support/outcome';
import { withoutWasm } from '../support/without-wasm';
import { PerfWriter } from './perf-data/build';
import { ftraceLine, perfLine, SWITCH } from './text/support';
import { DatWriter } from './trace-dat/build';
import { MACHINES } from './tracepoint/build';

const [[, machine]] = MACHINES;
const dat = new DatWriter(machine);
const perf = new PerfWriter(machine);
const times = Array.from({ length: 12 }, (_, index) => `81.0002${index + 10}`);
const WAKING = 'sched_waking: comm=loom pid=72 prio=120 target_cpu=002';
const switches = times.map((_, index) => dat.entry(machine.switchRecord(7, 8 + (index % 2)), 5));
const samples = Array.from({ length: 48 }, (_, index) =>
  perf.sample(machine.switchRecord(7, 8 + (index % 3)), {
    id: 1 + (index % 2),
    time: 1000 + index,
  }),
);

const SAMPLES = {
  tracefs: times
    .map(
      (time) =>
        ftraceLine(`sched_switch: ${SWITCH}`, time) +
        ftraceLine(WAKING, time) +
        ftraceLine('idle: 1', time),
    )
    .join(''),
  'perf script': times
    .map(
      (time) => perfLine(`sched:sched_switch: ${SWITCH}`, time) + perfLine(`sched:${WAKING}`, time),
    )
    .join(''),
  'trace.dat': dat.version7({ '': [[dat.page(1000, Array(4).fill(switches))]] }),
  'perf.data': perf.file(samples, { attrs: [perf.attr(), perf.attr()] }),
};

test.each(Object.entries(SAMPLES))(
  'damaged %s reads the same without WebAssembly',
  async (_, sample) => {
    const compare = async (input) => {
      const read = async () => outcomeOf(await readFiles({ input }));
      expect(await read()).toBe(await withoutWasm(read));
    };
    expect(await fuzz([Uint8Array.from(Buffer.from(sample))], compare)).toEqual([]);
  },
);
