import { describe, expect, it } from 'vitest';
import { opsOf } from '../../../src/models/threads/feed';
import { runOps } from '../../../src/models/threads/result';
import { parseScript } from '../../../src/models/threads/script-text';
import { frameOf, outlineOf, sameStepIn } from '../../../src/models/threads/walkthrough';
import { readVectors, scenario } from './support';

function framesOf(design, ops, request = {}) {
  const { steps } = outlineOf(design, ops);
  return Array.from({ length: steps }, (_, step) =>
    frameOf(design, ops, { step, columns: 1000, ...request }),
  );
}

const FOUR = { shards: 4, lastMatch: true };

it('shows a leader being inserted into a shard whose lock nobody holds', () => {
  const frames = framesOf(FOUR, parseScript('findnew 2/5'));
  expect(frames.map(({ source, shard }) => [source, shard.index, shard.lock])).toEqual([
    ['machine__threads_init', 0, 'none'],
    ['machine__findnew_thread', 1, 'write'],
    ['rb_link_node', 1, 'write'],
    ['rb_insert_color', 1, 'write'],
    ['thread__init_maps', 1, 'write'],
    ['rb_link_node', 2, 'none'],
    ['rb_insert_color', 2, 'none'],
    ['thread__put', 2, 'none'],
    ['machine__findnew_thread', 1, 'none'],
  ]);
});

it('stays on a pinned shard', () => {
  const frames = framesOf(FOUR, parseScript('findnew 2/5'), { shard: 3 });
  expect(new Set(frames.map(({ shard }) => shard.index))).toEqual(new Set([3]));
});

it('names a rotation, and keeps each node in its column through it', () => {
  const design = { shards: 1, lastMatch: true };
  const ops = parseScript('findnew 1; findnew 2; findnew 3');
  const [step] = outlineOf(design, ops).rotationSteps;
  const [before, after] = framesOf(design, ops).slice(step - 1);
  const places = ({ shard }) => shard.nodes.map(({ tid, column, depth }) => [tid, column, depth]);
  expect(after.text).toMatch(/rotate left at 1, which lifts 2/);
  expect(places(before).join(' ')).toBe('1,0,0 2,1,1 3,2,2');
  expect(places(after).join(' ')).toBe('1,0,1 2,1,0 3,2,1');
});

describe("the last step of each op draws the kernel's tree", () => {
  const vectors = readVectors('threads').filter(({ name }) => /^one-tree-1-0[1-4]/.test(name));

  it.each(vectors)('$name', ({ scenario: fields, expect: { states } }) => {
    const design = scenario(fields);
    const frames = framesOf(design, design.script);
    const drawn = [];
    for (let at = 0; at < frames.length - 1;) {
      const frame = frames[frames[at].nextOpEnd];
      expect(frame.previousOpEnd).toBe(at);
      drawn.push(frame.shard.nodes.map(({ tid, red }) => [tid, red ? 'R' : 'B']));
      at = frame.step;
    }
    expect(drawn).toEqual(states.map(({ shards }) => shards[0].tree.sort(([a], [b]) => a - b)));
    expect(frames.filter(({ text }) => /undefined|NaN/.test(text))).toEqual([]);
  });
});

it('folds a large tree, but never the way to the thread, and loses no thread', () => {
  const design = scenario({ load: { events: 4000 } });
  const ops = opsOf(design);
  const step = outlineOf(design, ops).steps - 2;
  const { nodes, path } = frameOf(design, ops, { step, columns: 30 }).shard;
  const unfolded = nodes.filter(({ folded }) => !folded).map(({ tid }) => tid);
  expect(nodes.length).toBeLessThanOrEqual(30);
  expect(unfolded).toEqual(expect.arrayContaining([...path, ops.at(-1).tid]));
  const drawn = nodes.reduce((sum, { folded }) => sum + (folded || 1), 0);
  expect(drawn).toBe(runOps(design, ops).totals.live);
});

it('a step keeps its op in another design, and the end of an op stays its end', () => {
  const ops = [5, 9, 13, 2, 17, 9, 5].map((tid) => ({ op: 'findnew', pid: 1, tid }));
  const [from, to] = [4, 1].map((shards) => ({ shards, lastMatch: true }));
  const at = (design, step) => frameOf(design, ops, { step, columns: 20 });
  const endsOp = (design, step) => at(design, step + 1).previousOpEnd === step;
  for (let step = 0; step < outlineOf(from, ops).steps - 1; step++) {
    const found = sameStepIn(to, from, ops, step);
    expect(at(to, found).opIndex).toBe(at(from, step).opIndex);
    expect(endsOp(to, found) || !endsOp(from, step)).toBe(true);
  }
  expect(sameStepIn(to, from, ops, 1e6)).toBe(outlineOf(to, ops).steps - 1);
});
