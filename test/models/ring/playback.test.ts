import { expect, test } from 'vitest';
import { frame, outline } from '../../../src/engine/areas/ring';
import { encodeTrailer, nanosecondsSinceBoot } from '../../../src/models/ring/memory';
import { scenarioOf, vectorNamed, vectors } from './support';

const framesOf = (scenario) =>
  Array.from({ length: outline(scenario).positions }, (_, at) => frame(scenario, at, null));
const hex = (bytes) => Buffer.from(bytes).toString('hex');
const scripted = (fields, ...ops) => scenarioOf({ ...fields, script: [{ op: 'start' }, ...ops] });

test.each(vectors.filter(({ name }) => !/\d$/.test(name)))(
  'the last frame of each op of $name shows the driver’s state',
  ({ name, expect: { states } }) => {
    const frames = framesOf(vectorNamed(name));
    states.forEach((state, op) => {
      const { picture } = frames.findLast((each) => each.op === op)!;
      const having = (field) =>
        picture.sectors.filter((each) => each[field]).map(({ first }) => first);
      expect(state).toMatchObject({
        ...picture.aux,
        ...picture.basic,
        running: picture.running,
        full: having('full'),
        alert: having('alert'),
        lost: picture.counts.lost,
      });
    });
  },
);

test('steps through a swap that the hardware beats', () => {
  const handler = framesOf(vectorNamed('aux-fills-before-swap')).filter(({ op }) => op === 2);
  expect(handler.map(({ event }) => event!.kind).join(' ')).toBe(
    'interrupt end begin load sample retry already-full end begin load swap',
  );
  expect(handler[3].picture.trailer).toMatchObject({ block: 11, full: false });
  expect(handler[5].picture.trailer).toMatchObject({ block: 11, full: true });
  expect(handler[5]).toMatchObject({
    kernelFunction: 'aux_set_alert',
    sentence:
      'Swap 1 on block 11 fails: it expects {f=0, a=0, overflow=0} but finds {f=1, a=0, overflow=0}, and starts again from that.',
  });
});

test('a large ring folds routine swaps, keeps a retry apart, and draws in bounded size', () => {
  const scenario = scripted(
    { mode: 'basic', blocks: 49_056 },
    { op: 'sample', count: 49_056 * 126 },
    { op: 'interrupt', during: [{ beforeSwap: 1, count: 5 }] },
  );
  const frames = framesOf(scenario);
  expect(
    frames
      .slice(3)
      .map(({ event }) => event!.kind)
      .join(' '),
  ).toBe('interrupt collect load sample retry swap swap caught-up');
  expect(frames[9].sentence).toBe(
    'Going from block 1 to 49,055, the driver delivers 6,180,930 entries and resets 49,055 trailers, each at the first swap.',
  );
  const { sectors } = frames[2].picture;
  expect(sectors).toHaveLength(256);
  expect(sectors.reduce((sum, { full }) => sum + full, 0)).toBe(49_056);
});

test('tables hold physical addresses, and links have the lowest bit set', () => {
  const scenario = scripted({ mode: 'aux', blocks: 1024 }, { op: 'sample', count: 511 * 19 + 2 });
  const linksAt = (block) =>
    frame(scenario, 99, block).picture.tables.entries.filter(
      ({ target }) => target.kind === 'link',
    );
  expect(linksAt(510)).toMatchObject([
    { table: 0, index: 511, address: 0x2100ff8, value: 0x2101001 },
  ]);
  expect(linksAt(1).at(-1)).toMatchObject({ table: 2, index: 2, value: 0x2100001 });
  expect(frame(scenario, 99, null).picture.hardware).toMatchObject({
    tear: 0x2101000,
    dear: 0x8000_0000 + 511 * 4096 + 2 * 205,
  });
});

test('a trailer is laid out as perf printed one from a real machine', () => {
  // From Linux commit "perf report: Add raw report support for s390 auxiliary trace".
  const [tod, clockBase] = [0xd4ab59a8450fa108n, 0xd4ab4ec98ceb3832n];
  const fields = { full: true, alert: false, overflow: 0, bsdes: 32, dsdes: 159, tod, clockBase };
  expect(hex(encodeTrailer({ ...fields, extended: true })).match(/.{16}/g)).toEqual([
    'a00000000020009f',
    '0000000000000000',
    '00d4ab59a8450fa1',
    '0800000000000000',
    '0000000000000000',
    '0000000000000000',
    '8000000000000000',
    'd4ab4ec98ceb3832',
  ]);
  expect(hex(encodeTrailer({ ...fields, extended: false }).slice(16, 25))).toBe(
    'd4ab59a8450fa10800',
  );
  expect(nanosecondsSinceBoot(tod, clockBase)).toBe(2_917_892_678_552n);
});

test('a trailer’s time is that of the sample that closed its block', () => {
  const scenario = scripted({ mode: 'aux' }, { op: 'sample', count: 50 });
  const timeOf = (block) => frame(scenario, 99, block).picture.trailer.sinceBootNs;
  expect([timeOf(1), timeOf(2)]).toEqual([60_000_000_000n + 38n * 250_000n, null]);
});

test('the plot of a long run is thinned, and keeps its peak and its loss', () => {
  const stalls = [{ who: 'interrupts', atUs: 30e6, forUs: 1e6 }];
  const scenario = scenarioOf({ mode: 'basic', timed: { durationUs: 60e6, stalls } });
  const { plot, positions, setbacks } = outline(scenario);
  expect(plot.length).toBeLessThan(1700);
  expect(Math.max(...plot.map(({ fill }) => fill))).toBe(1);
  expect(plot.at(-1)!.lost).toBe(frame(scenario, positions, null).picture.counts.lost);
  expect(frame(scenario, setbacks[0], null).sentence).toMatch(/drops/);
});

test('the verdict names each harm', () => {
  expect(outline(vectorNamed('aux-overflow-publishes-stale')).verdict.sentence).toBe(
    '64 of 72 samples delivered; 8 dropped at a full block; 32 stale slots read as samples; the buffer ran full, which disabled the event.',
  );
});

test.each([
  ['aux-first-alert', /32 of 37 samples delivered, and 5 still in the ring/],
  ['aux-already-full', /and 2 left behind by the stop/],
  ['aux-start-with-one-free-block', /failed start left its handle open/],
])('the verdict of %s says where the rest is', (name, sentence) => {
  expect(outline(vectorNamed(name)).verdict.sentence).toMatch(sentence);
});
