import { expect, test } from 'vitest';
import { helpersHere, outcomeOf } from '../../support/outcome';
import { readContent } from '../../support/read';
import { join, MACHINES } from '../tracepoint/build';
import { eventsOf, noticesOf } from '../tracepoint/inspect';
import { DatWriter } from './build';

const [[, machine]] = MACHINES;
const dat = new DatWriter(machine);
const CPUS = 40;
/** From this size on, a file's blocks are shared out. */
const LARGE_BYTES = 16 << 20;

const pagesOf = (cpu, count) =>
  Array.from({ length: count }, (_, index) =>
    dat.page(1000 * index + cpu, [dat.entry(machine.switchRecord(cpu + 1, index + 100, 1))]),
  );

test.each(['zstd', 'zlib'])(
  '%s blocks read the same with any number of helpers',
  async (compression) => {
    const cpus = Array.from({ length: CPUS }, (_, cpu) => pagesOf(cpu, 3));
    const packed = dat.version7({ '': cpus }, { compression });
    const file = Buffer.concat([packed], LARGE_BYTES);
    // A block says that it unpacks to a byte more than its page.
    file[packed.indexOf(machine.u32(4096), Math.floor(0.75 * packed.length))] ^= 1;
    const alone = await readContent(file);
    expect(alone.events.count).toBe(3 * CPUS - 1);
    expect(noticesOf(alone).join()).toContain('Skipped 1 chunk');
    for (const helpers of [helpersHere(1), helpersHere(2), helpersHere(2, 3)]) {
      expect(outcomeOf(await readContent(file, { helpers }))).toBe(outcomeOf(alone));
      expect(helpers.answers.length).toBeGreaterThan(10);
    }
  },
);

test('a page may lie across two blocks', async () => {
  const pages = pagesOf(0, 600);
  const bytes = join(pages);
  const blocks = Array.from({ length: Math.ceil(bytes.length / 50_001) }, (_, index) =>
    bytes.subarray(50_001 * index, 50_001 * (index + 1)),
  );
  const packed = await readContent(dat.version7({ '': [blocks] }, { compression: 'zlib' }));
  expect(eventsOf(packed)).toEqual(eventsOf(await readContent(dat.version7({ '': [pages] }))));
  expect(packed.events.count).toBe(600);
});
