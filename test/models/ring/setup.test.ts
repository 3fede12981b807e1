import { expect, test } from 'vitest';
import { runRing } from './support';

const setupOf = (fields) => runRing({ script: [], ...fields }).setup;

test('AUX mode defaults to perf’s size and the machine’s entries', () => {
  expect(setupOf({ mode: 'aux' })).toMatchObject({ blocks: 128, samplesPerBlock: 19 });
  expect(setupOf({ mode: 'aux', frequency: 20_000 })).toMatchObject({ blocks: 1024, tables: 3 });
  const machine = { cpuSpeed: 5200, minInterval: 20_800, maxInterval: 1e8, diagnosticBytes: 159 };
  expect(setupOf({ mode: 'aux', machine }).samplesPerBlock).toBe(21);
});

test('basic mode starts from the minimum that chcpumf sets', () => {
  expect(setupOf({ mode: 'basic', minBlocks: 500 })).toMatchObject({ blocks: 501 });
  expect(setupOf({ mode: 'basic', blocks: 49_056 })).toMatchObject({ tables: 96 });
});

test.each([
  [{ mode: 'aux', blocks: 12 }, /power of two.*16/],
  [{ mode: 'aux', blocks: 1 }, /power of two/],
  [{ mode: 'basic', period: 20_800 }, /250,000 Hz.*perf_event_max_sample_rate/],
  [{ mode: 'basic', period: 1e6, frequency: 10 }, /not both/],
  [{ mode: 'basic', timed: { durationUs: 1 } }, /exactly one/],
  [{ mode: 'basic', block: 4 }, /block: is not a field/],
  [{ mode: 'basic', script: [{ op: 'jump' }] }, /script.0.op: must be start/],
  [{ mode: 'basic', script: [{ op: 'sample' }] }, /script.0.count: is missing/],
  [{ mode: 'basic', samplesPerBlock: 127 }, /from 1 to 126/],
])('refuses %j', (fields, message) => {
  expect(() => setupOf(fields)).toThrow(message);
});
