import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { play, run } from '../../../../src/engine/areas/assign';
import { constraintOf, eventOf } from '../../../../src/models/counters/assign/constraint';
import { example, parse, scenarioOf, vectors } from './support';

const upTo = (count) => Array.from({ length: count }, (_, index) => index);
const flagged = (count, general) =>
  upTo(count).map((index) => ({ name: `e${index}`, general, overlap: true }));

describe('the steps', () => {
  test('tell the story of the 2011 patch', () => {
    const { steps } = play(example('patch-2011-table'));
    const tries = 'try place try place try';
    expect(steps.map(({ kind }) => kind).join(' ')).toBe(
      `start try place save ${tries} fail restore try place save ${tries} place success`,
    );
    const restore = steps.find(({ kind }) => kind === 'restore');
    expect(restore).toMatchObject({ held: [-1, -1, -1, -1], stack: [], generalCount: 1 });
    expect(restore.text).toContain('0x02E gives up gp0, and 2 later placements are undone');
    expect(steps.at(-1).generalCount).toBe(5);
  });

  test('show the save that a full stack drops', () => {
    const drop = play(example('third-save-is-dropped')).steps.find(({ kind }) => kind === 'drop');
    expect(drop.event).toBe(2);
    expect(drop.stack.map(({ event }) => event)).toEqual([0, 1]);
  });

  test('pass over general counters while a fixed one is free', () => {
    const tries = play(example('second-cycles-needs-a-general-counter')).steps.filter(
      ({ kind, event }) => kind === 'try' && event < 2,
    );
    expect(tries.map(({ barred }) => barred)).toEqual([[], [0, 1, 2, 3, 33]]);
    expect(tries.map(({ open }) => open)).toEqual([[33], []]);
  });

  test("bar both of a pair's counters", () => {
    const { steps } = play(example('pairs-go-first'));
    expect(steps.find(({ event }) => event === 0).barred).toEqual([0, 1, 2, 3]);
  });
});

describe('why only the kernel fails', () => {
  test.each([
    ['overlap-flag-missing', ['overlap-flag'], { flag: [0], stackDepth: 2, maxGeneral: 6 }],
    ['third-save-is-dropped', ['stack'], { flag: [], stackDepth: 3, maxGeneral: 8 }],
    ['retry-costs-a-general-counter', ['gpmax'], { flag: [], stackDepth: 2, maxGeneral: 7 }],
  ])('%s', (name, causes, remedy) => {
    expect(run(example(name)).diagnosis).toMatchObject({ causes, remedy });
  });

  test('a fixed counter given to the wrong event', () => {
    const events = [
      { name: 'a', general: [0], fixed: [0] },
      { name: 'b', general: [], fixed: [0, 1] },
      { name: 'c', general: [], fixed: [0, 1] },
    ];
    const scenario = scenarioOf(1, events, { counters: { general: 1, fixed: 2 } });
    expect(run(scenario).diagnosis.causes).toEqual(['unsaved-choice']);
  });

  test('every remedy works', () => {
    const remedied = vectors.flatMap(({ scenario }) => {
      const { flag, ...limits } = run(parse(scenario)).diagnosis?.remedy ?? {};
      if (!flag) return [];
      const events = scenario.events.map((e, i) =>
        flag.includes(i) ? { ...e, overlap: true } : e,
      );
      return run(parse({ ...scenario, ...limits, events })).kernel.ok;
    });
    expect(remedied.length).toBeGreaterThan(100);
    expect(remedied).not.toContain(false);
  });

  test("the masks that need a flag are those of the kernel's own example", () => {
    const masks = [[0, 3], [0, 1, 2], [3, 4, 5], upTo(6)];
    const events = masks.map((general) => ({ name: '', general }));
    expect(play(scenarioOf(6, events)).events.map(({ rival }) => rival)).toEqual([
      1,
      null,
      null,
      null,
    ]);
  });
});

describe('the proof that nothing fits', () => {
  test.each([
    ['both-overlap-counters-needed', 'These 5 events can use only 4 counters: gp0–3.'],
    ['no-counter-allowed', 'b can use no counter at all.'],
    ['half-limit-reached', '3 events need a general counter, and gpmax allows 2.'],
    ['three-pairs-and-a-single', 'these 4 events need 7 places on only 6 counters: gp0–5.'],
  ])('%s', (name, message) => {
    expect(run(example(name)).proof.message).toContain(message);
  });

  test('names more events than the counters that they may use', () => {
    for (const { scenario, expect: answer } of vectors) {
      const { proof, events } = play(parse(scenario));
      expect(proof !== undefined).toBe(answer.optimal.placed < events.length);
      if (proof?.kind !== 'counters' || events.some(({ pair }) => pair)) continue;
      const usable = new Set(proof.events.flatMap((event) => events[event].allowed));
      expect(usable).toEqual(new Set(proof.counters));
      expect(proof.events.length).toBeGreaterThan(usable.size);
    }
  });
});

function mostPlaced([event, ...rest], taken, room) {
  if (!event) return 0;
  const places = [
    ...event.fixed.map((counter) => ({ cells: [`f${counter}`], cost: 0 })),
    ...event.general.map((at) => ({ cells: event.pair ? [at, at + 1] : [at], cost: 1 })),
  ].filter(({ cells, cost }) => cost <= room && cells.every((cell) => !taken.includes(cell)));
  return Math.max(
    mostPlaced(rest, taken, room),
    ...places.map(({ cells, cost }) => 1 + mostPlaced(rest, [...taken, ...cells], room - cost)),
  );
}

test('the optimum equals brute force, with pairs on any counter', () => {
  const event = fc.record({
    name: fc.constant('e'),
    general: fc.subarray(upTo(5)),
    fixed: fc.subarray(upTo(2), { maxLength: 1 }),
    pair: fc.boolean(),
  });
  const property = fc.property(fc.array(event, { maxLength: 7 }), fc.nat(6), (events, room) => {
    const more = { counters: { general: 6, fixed: 2 }, maxGeneral: room };
    expect(run(scenarioOf(6, events, more)).optimal.placed).toBe(mostPlaced(events, [], room));
  });
  fc.assert(property, { seed: 1, numRuns: 400 });
});

test('topdown metrics take pseudo-counters, which gpmax does not count', () => {
  const events = [
    { name: 'slots', general: [], fixed: [3] },
    { name: 'topdown-mem-bound', general: [], metrics: [7] },
  ];
  const more = { counters: { general: 8, fixed: 4, metrics: 8 }, maxGeneral: 0 };
  expect(run(scenarioOf(8, events, more)).kernel.assignment).toEqual(['fixed3', 'metric7']);
  expect(events.map((event) => eventOf(event.name, constraintOf(event)))).toEqual(events);
});

describe('limits', () => {
  const hopeless = scenarioOf(16, flagged(32, upTo(16)), { maxGeneral: 1000 });

  test("the kernel's own stack never reaches the limit of tries", () => {
    expect(run(hopeless).kernel).toMatchObject({ ok: false, restores: 16 + 16 * 15 });
  });

  test('a deep stack is cut short in the view, and refused by run', () => {
    const deep = { ...hopeless, stackDepth: 16 };
    expect(play(deep).steps.at(-1).text).toContain('stopped here, after 10,000 tries');
    expect(() => run(deep)).toThrow('more than 10,000 tries');
  });

  test.each([
    [{ general: [6] }, 'lists 6 under "general", but counters.general is 6'],
    [{ general: [0], fixed: [0], overlap: true }, 'could loop for ever'],
    [{ general: [0], pair: true, overlap: true }, 'frees only one'],
    [{ general: [5], pair: true }, 'there is no gp6'],
    [{ general: [0], overlaps: true }, 'events.0.overlaps: is not a field here'],
    [{}, 'events.0.general: is missing'],
  ])('refuses %j', (event, message) => {
    const more = { counters: { general: 6, fixed: 1 } };
    expect(() => scenarioOf(6, [{ name: 'e', ...event }], more)).toThrow(message);
  });
});
