import { againstOneCore, inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function text(workspace) {
  workspace.uses('perf');
  const script = (/** @type {string} */ file) => ['perf', 'script', '-f', '-i', file];
  const printing = script(workspace.perfData());
  const summary = perfloupe('summary', workspace.outputOf('script.txt', printing));
  const [ours, perf] = inTurn([summary, printing], workspace.rounds(3));
  const long = workspace.outputOf('long-script.txt', script(workspace.repeatedPerfData(4)));
  const work = '`summary` on the text of `perf script`, against printing it';
  return [
    { work, unit: 'ms', ours: ours.ms, peer: perf.ms, must: 0.25, aim: 0.15 },
    {
      work: 'Four times that text on all cores, against one',
      ...againstOneCore(perfloupe('summary', long), workspace.rounds(3)),
    },
  ];
}
