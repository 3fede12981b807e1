// After any edits, a trip through a view's modes, other views, Back or a link changes nothing.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { play } from '../../src/engine/areas/race';
import { MACHINE_PRESETS } from '../../src/models/ring/machines';
import { decodeLink, encodeLink } from '../../src/scenario/link';
import * as assign from '../../src/ui/assign/edits';
import { EXAMPLES as ASSIGNMENTS } from '../../src/ui/assign/examples';
import * as race from '../../src/ui/race/edits';
import { EXAMPLES as RACES } from '../../src/ui/race/examples';
import { driveOf, withAdvice, withDrive, withWatch } from '../../src/ui/ring/drives';
import * as ring from '../../src/ui/ring/edits';
import { EXAMPLES as RINGS } from '../../src/ui/ring/examples';
import {
  arriveAt,
  currentOf,
  openScenario,
  placeOf,
  showView,
  useWorkspace,
} from '../../src/ui/shell/workspace';
import * as threads from '../../src/ui/threads/edits';
import { EXAMPLES as TABLES } from '../../src/ui/threads/examples';

// A move takes a place, which is a scenario and a step, and a number that picks its particulars.
const edit = (change) => (place, n) => ({ ...place, scenario: change(place.scenario, n) });
const pick = (list, n) => list[n % list.length];
const stepTo = (place, n) => ({ ...place, step: n });
const when = (field, change) => edit((now, n) => (now[field] ? change(now, n) : now));
const typeScript = when('script', (now, n) => ({ ...now, scriptText: `# note ${n}\nnot an op` }));
const unshelved = edit((now) => ({ ...now, shelved: undefined }));

const DRIVES = ['script', 'timed', 'sizing'];
const inMode = (place, mode) =>
  place.scenario.mode === mode ? place : edit((now) => ring.withMode(now, mode))(place);
const stallOf = (n) => ({
  who: pick(['reader', 'interrupts'], n),
  atUs: 9 * n,
  forUs: 1000 * n + 1,
});
const RING = {
  examples: RINGS,
  edits: [
    (place, n) => (place.scenario.sizing ? place : stepTo(place, n)),
    (place, n) => withDrive(place, pick(DRIVES, n)),
    (place, n) => inMode(place, pick(['aux', 'basic'], n)),
    typeScript,
    when('script', (now, count) => ring.withOp(now, { op: 'sample', count })),
    edit((now, n) => ring.withBlocks(now, now.mode === 'aux' ? 2 << (n % 9) : n + 1)),
    edit((now, n) => ({ ...now, frequency: 100 + n })),
    edit((now, n) => ({ ...now, machine: MACHINE_PRESETS[1].machine, maxBlocks: n + 1 })),
    when('timed', (now, n) => ring.withTimed(now, { stalls: [stallOf(n), stallOf(3 * n + 1)] })),
    when('timed', (now, n) => ring.withTimed(now, { interruptDelayUs: n })),
    when('sizing', (now, n) => ring.withSizing(now, { stallUs: 1000 * n })),
    (place) => (place.scenario.sizing ? withAdvice(place.scenario, 512) : place),
  ],
  // Time has no run until its first visit.
  settle: (place) => withDrive(withDrive(place, 'timed'), driveOf(place.scenario)),
  detours: [
    (place, n) => withDrive(place, pick(DRIVES, n)),
    (place, n) => inMode(place, pick(['aux', 'basic'], n)),
    (place, n) => {
      const point = { blocks: 128, timed: { durationUs: n + 1 } };
      return { scenario: withWatch(withDrive(place, 'sizing').scenario, point), step: 0 };
    },
  ],
  back: (place, { scenario }) => withDrive(inMode(place, scenario.mode), driveOf(scenario)),
  shows: (place) => DRIVES.map((drive) => unshelved(withDrive(place, drive))),
};

const FEEDS = ['script', 'load', 'trace'];
const toFeed = (place, feed) => threads.withFeed(place, feed) ?? place;
const TABLE_MODES = [
  (place, n) => toFeed(place, pick(FEEDS, n)),
  edit((now, n) => threads.withComparison(now, n % 2 === 0)),
];
const THREADS = {
  examples: TABLES,
  edits: [
    ...TABLE_MODES,
    stepTo,
    typeScript,
    when('script', (now, tid) => ({ ...now, script: [{ op: 'put', tid }] })),
    when('load', (now, seed) => ({ ...now, load: { ...now.load, seed } })),
    when('compare', (now, workNs) => ({ ...now, compare: { ...now.compare, workNs } })),
    (place, n) => threads.withTrace(place, { name: 'perf.data', pid: [n], tid: [n] }),
    edit((now, n) => ({ ...now, view: { pinnedShard: n % 256 } })),
  ],
  detours: TABLE_MODES,
  back: (place, { scenario }) =>
    edit((now) => threads.withComparison(now, Boolean(scenario.compare)))(
      toFeed(place, threads.feedOf(scenario)),
    ),
};

const BANKS = ['general', 'fixed', 'metrics'];
const resize = edit((now, n) => assign.resize(now, pick(BANKS, n), (n >> 2) % 9));
const withPair = (now, index, isOn) =>
  assign.flagObstacle(now.events[index], 'pair')
    ? now
    : assign.changeEvent(now, index, { pair: isOn || undefined });
const togglePair = edit((now, n) => withPair(now, n % now.events.length, n % 3 > 0));
const ASSIGN = {
  examples: ASSIGNMENTS,
  edits: [
    resize,
    togglePair,
    stepTo,
    edit(assign.addEvent),
    edit((now) => assign.withView(now, { answer: 'greedy' })),
    edit((now, n) => {
      const [index, counter] = [n % now.events.length, pick(assign.allCounters(now.counters), n)];
      const isBarred = counter === undefined || assign.edgeObstacle(now, index, counter);
      return isBarred ? now : assign.toggleEdge(now, index, counter);
    }),
  ],
  detours: [resize, togglePair],
  back: (place, { scenario: { counters, events } }) =>
    edit((now) => {
      const resized = BANKS.reduce(
        (all, bank) => assign.resize(all, bank, counters[bank] ?? 0),
        now,
      );
      return events.reduce((all, { pair }, index) => withPair(all, index, pair), resized);
    })(place),
};

const switchFix = (place) => race.withFix(place, play(place.scenario));
const toRace = (place, id) => (place.scenario.race === id ? place : race.withRace(place, id));
const anotherRace = (place, n) => toRace(place, pick(RACES, n).scenario.race);
const move = (actor) => (place) => race.withMove(place, play(place.scenario), actor);
const RACE = {
  examples: RACES,
  edits: [
    move('A'),
    move('B'),
    switchFix,
    anotherRace,
    (place, n) => stepTo(place, n % play(place.scenario).steps.length),
    edit((now, n) => ({ ...now, decoder: { value: `${n}`, kernel: '5.10', tracer: 'ftrace' } })),
  ],
  detours: [anotherRace, (place) => switchFix(switchFix(place))],
  back: (place, { scenario }) => toRace(place, scenario.race),
  shows: (place) =>
    RACES.map(({ scenario }) => {
      const { scenario: shown, step } = toRace(place, scenario.race);
      return { ...shown, shelved: undefined, beforeSwitch: undefined, step };
    }),
};

/** Leaves for another view and returns, by its tab or by Back, which reads the link. */
async function throughShell({ scenario, step }, byLink) {
  useWorkspace.setState(useWorkspace.getInitialState());
  openScenario(scenario, step);
  const fragment = await encodeLink(placeOf(useWorkspace.getState()));
  showView('stat');
  if (byLink) arriveAt(await decodeLink(fragment));
  else showView(scenario.kind);
  const now = currentOf(scenario.kind);
  return { scenario: now.scenario, step: now.step };
}

const movesOf = (kinds, maxLength) =>
  fc.array(fc.tuple(fc.nat(kinds.length - 1), fc.nat(999)), {
    minLength: 2,
    maxLength,
    size: 'max',
  });

test.each([
  ['ring', RING, 200],
  ['thread table', THREADS, 100],
  ['assignment', ASSIGN, 100],
  ['races', RACE, 40],
])('a round trip changes nothing in the %s', async (_, view, numRuns) => {
  const { examples, edits, back, settle = (place) => place, shows = (place) => place } = view;
  const detours = [...view.detours, (place, n) => throughShell(place, n % 3 > 0)];
  const property = fc.asyncProperty(
    fc.constantFrom(...examples),
    movesOf(edits, 12),
    movesOf(detours, 8),
    async ({ scenario }, made, trip) => {
      const edited = made.reduce((place, [kind, n]) => edits[kind](place, n), {
        scenario,
        step: 0,
      });
      const home = settle(edited);
      let away = home;
      for (const [kind, n] of trip) away = await detours[kind](away, n);
      expect(shows(await throughShell(back(away, home), true))).toEqual(shows(home));
    },
  );
  await fc.assert(property, { seed: 19, numRuns });
});
