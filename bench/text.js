import { inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function text(workspace) {
  workspace.uses('perf');
  const script = ['perf', 'script', '-f', '-i', workspace.perfData()];
  const file = workspace.outputOf('script.txt', script);
  const summary = perfloupe('summary', file);
  const [ours, alone, perf] = inTurn(
    [summary, ['taskset', '-c', '0', ...summary], script],
    workspace.rounds(3),
  );
  const work = '`summary` on the text of `perf script`, against printing it';
  return [
    { work, unit: 'ms', ours: ours.ms, peer: perf.ms, must: 0.25, aim: 0.15 },
    { work: 'The same on all cores, against one', unit: 'ms', ours: ours.ms, peer: alone.ms },
  ];
}
