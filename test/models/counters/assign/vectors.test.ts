import { expect, test } from 'vitest';
import { play, run } from '../../../../src/engine/areas/assign';
import { parse, vectors } from './support';

test("gives the answers of the kernel's compiled code", () => {
  expect(vectors).toHaveLength(1521);
  for (const { name, scenario, expect: answer } of vectors) {
    expect({ name, ...run(parse(scenario)) }).toMatchObject({ name, ...answer });
  }
});

test("the steps end in the kernel's answer, after as many restores", () => {
  for (const { name, scenario, expect: answer } of vectors) {
    const { steps, kernel } = play(parse(scenario));
    const last = steps.at(-1);
    expect({
      name,
      ok: last.kind === 'success',
      restores: steps.filter(({ kind }) => kind === 'restore').length,
      count: steps.length - 1,
      held: answer.kernel.ok ? last.held : null,
    }).toEqual({
      name,
      ok: answer.kernel.ok,
      restores: answer.kernel.restores,
      count: kernel.steps,
      held: kernel.counters,
    });
  }
});
