import { expect, test } from 'vitest';
import { describeMachine, withName } from '../../../../src/engine/areas/stat';

test.each([
  ['skylake', 'l1d_pend_miss.pending', /^Family: Outstanding misses/, 'r148, on gp0–3'],
  ['skylake', 'LLC-store-misses', /^Stores that miss the last-level/, 'config1 0x'],
  ['alderlake', 'branches', /^Retired branches/, 'E-cores: rc4, on gp0–5'],
  ['amdzen4', 'PipelineL1', /^Level 1/, '5 metrics: backend_bound'],
  ['neoverse-n1', 'ipc', /^Instructions per cycle/, '2 events: '],
])('on %s, %s is described', async (cpu, name, meaning, facts) => {
  const entry = (await describeMachine(cpu, true)).glossary.find((own) => own.name === name);
  expect(entry.meaning).toMatch(meaning);
  expect(entry.facts).toContain(facts);
});

test.each([
  ['', 'perf stat -M ipc -- ./program'],
  ['{cs,cycles}', "perf stat -e '{cs,cycles}' -M ipc -- ./program"],
  ['Try:\nperf stat -a ./a $HOME | less\n', 'Try:\nperf stat -a -M ipc ./a $HOME | less\n'],
])('a name is added to %j', (text, result) => {
  expect(withName(text, { option: '-M', name: 'ipc' })).toBe(result);
});
