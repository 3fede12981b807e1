import { inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function text(workspace) {
  workspace.uses('perf');
  const script = ['perf', 'script', '-f', '-i', workspace.perfData()];
  const file = workspace.outputOf('script.txt', script);
  const [ours, perf] = inTurn([perfloupe('summary', file), script], workspace.rounds(3));
  const work = '`summary` on the text of `perf script`, against printing it';
  return [{ work, unit: 'ms', ours: ours.ms, peer: perf.ms, must: 0.5, aim: 0.25 }];
}
