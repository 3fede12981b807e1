import { expect, test } from 'vitest';
import { ring } from '../../src/engine/areas/recording';
import { sweep } from '../../src/engine/areas/ring';
import { parseScenario } from '../../src/scenario/scenario';
import { PerfWriter } from '../formats/perf-data/build';
import { s390Recording } from '../formats/perf-data/build-s390';
import { Machine } from '../formats/tracepoint/build';
import { fixturePath } from '../support/read';
import { openContent, openPaths } from '../support/schedule';

async function ringOf(options) {
  await openContent(s390Recording(options));
  return parseScenario(ring('perf.data'));
}

test('an AUX recording gives its mode, frequency, size and entries', async () => {
  const scenario = await ringOf({ options: '-e rbd000 -F 8000 -m ,512 -a', rate: 8000 });
  expect(scenario.recording.given).toEqual([
    'AUX mode',
    '8,000 Hz',
    '512 blocks, from -m',
    'diagnostic entries of 159 bytes',
  ]);
  // In the published dump of a real machine, entries of 159 bytes make 21 pairs a block.
  expect(sweep(scenario, scenario.sizing).setup).toMatchObject({
    mode: 'aux',
    frequency: 8000,
    blocks: 512,
    samplesPerBlock: 21,
  });
});

test.each([
  ['-e rbd000', 128],
  ['-e rbd000/freq=20000/', 128],
  ['-e rbd000 -F 20000', 1024],
  ['-e rbd000 --freq=max', 1024],
  ['-e rbd000 -m 1024', 128],
  ['-e rbd000 -am8,300', 512],
  ['-e rbd000 --mmap-pages ,8M', 2048],
  ['--event rbd000 --mmap-pages=,256 -m 16', 256],
  ['-e rbd000 -o -m,4096', 128],
  ['-e rbd000 -- load -m ,4096', 128],
  ['-e rbd000 --all-cpus load -m ,4096', 128],
])('perf record %s maps %i blocks', async (options, blocks) => {
  const scenario = await ringOf({ options, rate: 20_000 });
  expect(scenario.blocks).toBe(blocks);
  expect(scenario.recording.given).toContainEqual(expect.stringContaining('blocks'));
});

test.each([
  [{ copiedBlocks: 200 }, 256, '256 blocks, since perf’s command line does not tell'],
  [{ options: '-e rbd000 -m ,4G' }, 262_144, '262,144 blocks, the most that the model has'],
])(
  'a size that is not the recording’s own is called assumed: %j',
  async (options, blocks, note) => {
    expect(await ringOf(options)).toMatchObject({
      blocks,
      recording: { assumed: expect.arrayContaining([note]) },
    });
  },
);

test.each([
  [{ config: 0xb0000, rate: 520_000, hasFrequency: false }, { period: 520_000 }, 2],
  [{ type: 0, config: 0, rate: 999 }, { frequency: 999 }, 2],
  [{ type: 1, config: 0, rate: 999 }, { frequency: 999 }, 1],
])('the event %j is in basic mode, of no known size', async (event, rate, givenCount) => {
  const scenario = await ringOf({ ...event, options: '-m ,512', copiedBlocks: 0 });
  expect(scenario).toMatchObject({ mode: 'basic', ...rate });
  expect(scenario.blocks).toBeUndefined();
  expect(scenario.recording.given).toHaveLength(givenCount);
});

test('a real s390 recording of tracepoints gives nothing, and says so', async () => {
  await openPaths(fixturePath('recorded/perf-sched-s390x-6.1/perf.data.xz'));
  const { given, assumed } = ring('perf.data').recording;
  expect(given).toEqual([]);
  expect(assumed[0]).toContain('no recorded event used the sampling facility');
});

test('other machines have no ring', async () => {
  await openContent(s390Recording({ options: '-e rbd000', arch: 'ppc64' }));
  expect(ring('perf.data')).toBeUndefined();
  const x86 = new PerfWriter(new Machine(true, 8));
  await openContent(x86.pipe([], { attrs: [x86.attr({ type: 4, config: 0xbd000 })] }));
  expect(ring('perf.data')).toBeUndefined();
});
