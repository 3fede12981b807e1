import { expect, test } from 'vitest';
import { frame, outline, parseMachine, parseScript, run } from '../../../src/engine/areas/ring';
import { fuzz } from '../../support/fuzz';
import { LSCPUMF, SCRIPT, scenarioOf, vectorNamed } from './support';

const machine = { cpuSpeed: 5200, minInterval: 20_800, maxInterval: 1e8, diagnosticBytes: 173 };
const timed = {
  durationUs: 500_000,
  jitterUs: 900,
  readerBlocksPerSecond: 5000,
  stalls: [{ who: 'interrupts', atUs: 1000, forUs: 300_000 }],
};
const sizing = { stallUs: 100_000, interruptDelayUs: 50, readerDelayUs: 500 };
const SCENARIOS = [
  vectorNamed('aux-overflow-during-scan'),
  vectorNamed('basic-growth-capped'),
  ...['aux', 'basic'].flatMap((mode) => [
    { mode, machine, blocks: 16, watermark: 4, frequency: 4000, timed },
    { mode, machine, minBlocks: 15, watermark: 4, period: 1e6, sizing },
  ]),
];

test('a damaged scenario runs and plays, or is refused', async () => {
  const failures = await fuzz(SCENARIOS, (fields) => {
    const scenario = scenarioOf(fields);
    run(scenario);
    if (!scenario.sizing) frame(scenario, outline(scenario).positions >> 1, null);
  });
  expect(failures).toEqual([]);
});

test('damaged text is read or refused', async () => {
  expect(await fuzz([LSCPUMF], (text) => parseMachine(text, 'aux'))).toEqual([]);
  expect(
    await fuzz([SCRIPT], (text) => scenarioOf({ mode: 'aux', script: parseScript(text) })),
  ).toEqual([]);
});
