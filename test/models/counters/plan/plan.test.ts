import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planOf, predict, shares, smallestShare, statVectors } from '../stat-support';

const FOUR = 'branches,branch-misses,cache-references,cache-misses';

function* partitions(things) {
  if (things.length === 0) return yield [];
  const [first, ...others] = things;
  for (const rest of partitions(others)) {
    yield [[first], ...rest];
    for (const at of rest.keys()) yield rest.with(at, [first, ...rest[at]]);
  }
}

function* orders(things) {
  if (things.length < 2) return yield things;
  for (const at of things.keys()) {
    for (const rest of orders(things.toSpliced(at, 1))) yield [things[at], ...rest];
  }
}

const POOLS = {
  haswell: ['r148', 'r8a3', 'r1d1', 'r2d1', 'cycles', 'branches', 'instructions', 'r1c0'],
  skylake: [
    'LLC-loads',
    'LLC-stores',
    'LLC-load-misses',
    'cycles',
    'ref-cycles',
    'r1c0',
    'branches',
  ],
  sapphirerapids: ['r4a4', 'r2cd', 'r124', 'r224', 'r151', 'r100', 'branches'],
  amdfam15h: ['r2e', 'r43', 'r45', 'r8f', 'r3', 'rc0', 'r76'],
  amdzen3: ['r103', 'r203', 'rc0', 'rc2'],
};

const lists = (minLength, maxLength) =>
  fc.constantFrom(...Object.keys(POOLS)).chain((cpu) =>
    fc.record({
      cpu: fc.constant(cpu),
      watchdog: fc.boolean(),
      events: fc.array(fc.constantFrom<string>(...POOLS[cpu]), { minLength, maxLength }),
    }),
  );

describe('against exhaustive search', () => {
  test('no order or grouping has a larger smallest share', async () => {
    const property = fc.asyncProperty(lists(4, 5), async ({ cpu, watchdog, events }) => {
      const tried = new Set<string>();
      for (const groups of partitions(events)) {
        for (const order of orders(groups)) tried.add(order.map((g) => `{${g.join()}}`).join());
      }
      let best = 0;
      for (const list of tried) best = Math.max(best, await smallestShare(list, cpu, { watchdog }));
      const plan = await planOf(events.join(), cpu, { watchdog });
      expect(await smallestShare(plan.events, cpu, { watchdog })).toBeGreaterThanOrEqual(best);
      expect(plan.shareAtMost).toBeGreaterThanOrEqual(best);
    });
    await fc.assert(property, { seed: 1, numRuns: 15 });
  });

  test.each([
    ['no division has fewer runs', (part) => part.join(), (plan) => plan.runs.length],
    [
      'no split has fewer parts',
      (part) => `{${part.join()}}`,
      (plan) => plan.runs.flatMap((run) => run.match(/\{.*?\}|[^,]+/g)).length,
    ],
  ])('%s', async (_, write, countOf) => {
    const property = fc.asyncProperty(lists(5, 7), async ({ cpu, watchdog, events }) => {
      const fits = new Map();
      let fewest = events.length;
      for (const parts of partitions(events)) {
        const texts = parts.map(write);
        for (const text of texts.filter((text) => !fits.has(text))) {
          fits.set(text, (await smallestShare(text, cpu, { watchdog })) === 1);
        }
        if (texts.every((text) => fits.get(text))) fewest = Math.min(fewest, parts.length);
      }
      const plan = await planOf(write(events), cpu, { watchdog });
      expect(countOf(plan)).toBeLessThanOrEqual(fewest);
      expect(plan.runsAtLeast).toBeLessThanOrEqual(fewest);
    });
    await fc.assert(property, { seed: 2, numRuns: 25 });
  });
});

test('a plan starves nothing, is never worse, and its runs count in full', async () => {
  for (const { name, scenario } of statVectors('stat').filter((_, at) => at % 6 === 0)) {
    const worst = (events) =>
      smallestShare(events, scenario.cpu, { smt: scenario.smt, watchdog: scenario.watchdog });
    const plan = await planOf(scenario.events, scenario.cpu, scenario);
    const share = await worst(plan.events);
    expect([name, share > 0, share >= (await worst(scenario.events))]).toEqual([name, true, true]);
    expect(plan.smallestShare).toBe(share);
    for (const run of plan.runs) expect([run, await worst(run)]).toEqual([run, 1]);
  }
});

test('a group that the watchdog starves is split, and the watchdog is named', async () => {
  expect(await planOf(`sudo perf stat -e '{cycles,${FOUR}}:u' ./a.out`)).toMatchObject({
    command:
      "sudo perf stat -e '{cycles,branches,branch-misses,cache-references}:u,{cache-misses}:u' ./a.out",
    smallestShare: 0.5,
    runsAtLeast: 2,
    changes: ['{cycles,…} cannot run whole, so it is split in 2.'],
    watchdogAdvice: expect.stringContaining('everything counts as typed'),
  });
});

test('neighbours share a run where that costs none', async () => {
  const { runs } = await planOf(
    'cycles,instructions,branches,branch-misses,r151,LLC-loads,LLC-stores',
  );
  expect(runs).toEqual(['cycles,instructions,branches,branch-misses,r151', 'LLC-loads,LLC-stores']);
});

test('modifiers stay unless they do harm', async () => {
  const kept = await planOf(`instructions:uD,${FOUR},r151`);
  expect(kept).toMatchObject({ unchanged: true, smallestShare: 0.8, shareAtMost: 0.8 });
  expect(kept.runs[0]).toContain('instructions:uD');
  expect(kept.watchdogAdvice).toBeUndefined();
  const dropped = await planOf('branches:ke,instructions');
  expect([dropped.events, dropped.changes[0]]).toEqual([
    'branches:k,instructions',
    expect.stringContaining(':e is dropped'),
  ]);
});

test('what can never count is mended or left out, and said so', async () => {
  const plan = await planOf(
    'CYCLES:pp,stalled-cycles-backend,topdown-retiring,{cs,branches:D}',
    'icelake',
  );
  expect(plan.events).toBe('cycles,{slots,topdown-retiring},{cs,branches}');
  expect(plan.leftOut).toEqual(['stalled-cycles-backend']);
  expect(plan.changes).toHaveLength(4);
  expect(await planOf('stalled-cycles-backend')).toMatchObject({ events: '', runs: [] });
});

test('perf does not gather the topdown events that a plan keeps apart', async () => {
  const plan = await planOf('topdown.bad_spec_slots,topdown.br_mispredict_slots', 'sapphirerapids');
  expect(new Set(await shares(plan.events, 'sapphirerapids'))).toEqual(new Set([0.5]));
});

test('a long list reaches both bounds, the same way each time', async () => {
  const events = Array.from(
    { length: 100 },
    (_, n) => `r${(n + 1).toString(16)}${n < 50 ? '24' : 'c4'}`,
  ).join();
  const plan = await planOf(events, 'icelake');
  expect(plan).toMatchObject({ smallestShare: 0.08, shareAtMost: 0.08, runsAtLeast: 13 });
  expect(plan.runs).toHaveLength(13);
  expect((await predict(plan.events, 'icelake')).events).toHaveLength(100);
  expect(await planOf(events, 'icelake')).toEqual(plan);
});
