import { inTurn, perfloupe } from './support/measure.js';

const SWEEPS = [
  { name: 'AUX, 4 kHz, reader stalls 1 s', mode: 'aux', frequency: 4000, stallUs: 1e6 },
  // Needs 32,768 blocks, the largest AUX area within the driver's default limit.
  { name: 'AUX, 100 kHz, reader stalls 1 s', mode: 'aux', frequency: 100_000, stallUs: 1e6 },
  // Needs 7,938 of the 8,176 blocks that basic mode allows by default.
  {
    name: 'basic, 100 kHz, interrupts stall 10 s',
    mode: 'basic',
    frequency: 100_000,
    stallUs: 1e7,
  },
];

/** @type {import('./support/workspace.js').Benchmark} */
export default function ring(workspace) {
  return SWEEPS.map(({ name, mode, frequency, stallUs }) => {
    const input = JSON.stringify({
      version: 1,
      kind: 'ring',
      mode,
      frequency,
      sizing: { stallUs },
    });
    const [{ ms }] = inTurn([perfloupe('run', '-')], workspace.rounds(5), { input });
    return {
      work: `\`run\` sweeps a sampling ring's size: ${name}`,
      unit: 'ms',
      ours: ms,
      must: 1000,
    };
  });
}
