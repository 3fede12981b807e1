import { inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function compare(workspace) {
  const files = [workspace.perfData(), workspace.traceDat()];
  const commands = [
    perfloupe('compare', ...files),
    ...files.map((file) => perfloupe('summary', file)),
  ];
  const [both, first, second] = inTurn(commands, workspace.rounds(5));
  const work = '`compare` on perf.data and trace.dat, against `summary` on each';
  return [{ work, unit: 'ms', ours: both.ms, peer: first.ms + second.ms, must: 1.3 }];
}
