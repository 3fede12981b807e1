import { expect, test } from 'vitest';
import * as stat from '../../../src/engine/areas/stat';
import { parseScenario } from '../../../src/scenario/scenario';
import { fuzz } from '../../support/fuzz';
import { predict, scenario } from './stat-support';

const COMMANDS = [
  "$ sudo perf stat -ad -e '{slots,topdown-retiring}:W,cycles:uD' \\\n -e cpu/event=0xd1,umask=1/k -- ls",
  'perf record -e "{cycles:pp,r1cd}:S,sched:sched_switch" -F 99 -p $PID',
  '{LLC-loads,LLC-stores,LLC-load-misses}:e,r124,r224,cpu_atom/cycles/',
];

test('mutated commands are explained and planned, or refused', async () => {
  const open = async (text) => {
    await stat.explain(scenario(text, 'alderlake'));
    await stat.plan(scenario(text, 'alderlake'));
  };
  expect(await fuzz(COMMANDS, open)).toEqual([]);
});

test('mutated scenarios run or are refused', async () => {
  const sample = scenario('cycles,a.b', 'haswell', {
    observed: '1 cycles',
    extraEvents: { 'a.b': '1b7/1' },
  });
  const open = (json) => {
    const parsed = parseScenario(json);
    return parsed.kind === 'stat' && stat.run(parsed);
  };
  expect(await fuzz([sample], open)).toEqual([]);
});

test('mutated output, lscpu and event files are read or refused', async () => {
  const outputs = [
    '1,234 cycles # 1 GHz (80.00%)\n<not counted> cs',
    '12,,cycles,80,80.00,,',
    '{"counter-value":"1","event":"cs","pcnt-running":80.00}',
  ];
  const events = [
    { EventName: 'a.b', EventCode: '0xb7', UMask: '1', MSRIndex: '0x1a6', MSRValue: '1' },
  ];
  const addEvents = (text) => stat.absorb(scenario(''), 'events', text);
  expect([
    ...(await fuzz(outputs, (observed) => predict('cycles,cs', 'skylake', { observed }))),
    ...(await fuzz(['CPU family: 6\nModel: 85\nStepping: 4\nThread(s) per core: 2'], (text) =>
      stat.absorb(scenario(''), 'cpu', text),
    )),
    ...(await fuzz([JSON.stringify(events)], addEvents)),
    ...(await fuzz([events], (json) => addEvents(JSON.stringify(json)))),
  ]).toEqual([]);
});
