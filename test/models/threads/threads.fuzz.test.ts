import { expect, it } from 'vitest';
import { runScenario } from '../../../src/engine/run';
import { parseScript } from '../../../src/models/threads/script-text';
import { parseScenario } from '../../../src/scenario/scenario';
import { fuzz } from '../../support/fuzz';
import { readVectors, scenario } from './support';

it('runs or refuses a damaged scenario', async () => {
  const samples = [
    ...readVectors('threads')
      .slice(5, 9)
      .map((vector) => vector.scenario),
    scenario({ load: { events: 60, threads: 20 }, compare: {} }),
    scenario({ trace: { pid: [1, -1, 1], tid: [2, 3, 1], total: 9 }, compare: {} }),
  ];
  expect(await fuzz(samples, (json) => runScenario(parseScenario(json)))).toEqual([]);
});

it('reads or refuses a damaged script, and what it reads is a valid scenario', async () => {
  const sample = '# title\nfindnew 100/101\nfind pid=100 tid=102; put 101\nremove(101)\n';
  const open = (text) => {
    const script = parseScript(text);
    expect(() => scenario({ script })).not.toThrow();
  };
  expect(await fuzz([sample], open)).toEqual([]);
});
