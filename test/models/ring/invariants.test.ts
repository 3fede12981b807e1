import fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyOp } from '../../../src/models/ring/ops';
import { reportTotals } from '../../../src/models/ring/report';
import { createRing, headerOf } from '../../../src/models/ring/ring';
import { resolveSetup } from '../../../src/models/ring/setup';
import { consumeSlots, createSlots, writeSlots } from '../../../src/models/ring/slots';
import { runRing, scenarioOf } from './support';

const SEEDED = { seed: 390, numRuns: 300 };

const race = fc.record({ beforeSwap: fc.integer({ min: 1, max: 5 }), count: fc.nat(60) });
const op = fc.oneof(
  fc.record({ op: fc.constantFrom('start', 'start', 'stop', 'tick') }),
  fc.record({ op: fc.constant('sample'), count: fc.oneof(fc.nat(20), fc.nat(300)) }),
  fc.record({ op: fc.constant('interrupt'), during: fc.array(race, { maxLength: 2 }) }),
  fc.record({ op: fc.constant('read'), blocks: fc.integer({ min: 1, max: 20 }) }),
);
const scenarios = (mode) =>
  fc.record({
    mode: fc.constant(mode),
    blocks: mode === 'aux' ? fc.constantFrom(2, 4, 8, 16) : fc.integer({ min: 1, max: 12 }),
    samplesPerBlock: fc.constantFrom(1, 2, 5, 19, 33, 126),
    frequency: fc.constantFrom(50, 4000),
    script: fc.array(op, { minLength: 10, maxLength: 50 }),
  });

function brokenInvariants(ring) {
  const { produced, delivered, lost, overwritten, buffered } = reportTotals(ring);
  const { head, alertMark, emptyMark, auxHead, auxTail } = ring.aux;
  const headers = Array.from({ length: ring.blocks }, (_, block) => headerOf(ring, block));
  const sampling = ring.running && ring.setup.mode === 'aux';
  const holds = {
    conserved: produced === delivered + lost + overwritten + buffered,
    overflowOnlyWhenFull: headers.every(({ full, overflow }) => full || overflow === 0),
    readerBehind: auxTail <= auxHead && auxHead <= auxTail + ring.blocks,
    marksInOrder:
      !sampling ||
      (head === auxHead &&
        head <= alertMark &&
        alertMark <= emptyMark &&
        emptyMark < auxTail + ring.blocks),
    armed: !sampling || headers[alertMark % ring.blocks].alert,
  };
  return Object.keys(holds).filter((name) => !holds[name]);
}

test.each(['aux', 'basic'])('the invariants of %s mode hold after every op', (mode) => {
  fc.assert(
    fc.property(scenarios(mode), (fields) => {
      const ring = createRing(resolveSetup(scenarioOf(fields)));
      const broken = fields.script.flatMap((each) => {
        applyOp(ring, each);
        return brokenInvariants(ring);
      });
      expect(broken).toEqual([]);
    }),
    SEEDED,
  );
});

test.each(['aux', 'basic'])('in %s mode, samples in bulk equal samples one by one', (mode) => {
  const singly = (each) =>
    each.op === 'sample' ? Array(each.count).fill({ op: 'sample', count: 1 }) : [each];
  fc.assert(
    fc.property(scenarios(mode), (fields) => {
      const ring = createRing(resolveSetup(scenarioOf(fields)));
      for (const each of fields.script.flatMap(singly)) applyOp(ring, each);
      expect(reportTotals(ring)).toEqual(runRing(fields).totals);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});

test('the slot bits count as a set of slots would', () => {
  const ranges = fc.array(fc.uniqueArray(fc.nat(126), { minLength: 2, maxLength: 2 }));
  fc.assert(
    fc.property(ranges, (pairs) => {
      const slots = createSlots(3);
      const fresh = new Set();
      for (const pair of pairs) {
        const [from, to] = pair.toSorted((a, b) => a - b);
        const before = fresh.size;
        for (let slot = from; slot < to; slot++) fresh.add(slot);
        expect(writeSlots(slots, 1, from, to)).toBe(to - from - (fresh.size - before));
      }
      expect([0, 1, 2].map((block) => consumeSlots(slots, block))).toEqual([0, fresh.size, 0]);
    }),
    { ...SEEDED, numRuns: 100 },
  );
});
