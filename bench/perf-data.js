import { inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function perfData(workspace) {
  workspace.uses('perf');
  const file = workspace.perfData();
  const timehist = ['perf', 'sched', 'timehist', '-s', '-f', '-i', file];
  const [ours, perf] = inTurn([perfloupe('summary', file), timehist], workspace.rounds(9));
  return [
    {
      work: '`summary` on perf.data, against `perf sched timehist -s`',
      unit: 'ms',
      ours: ours.ms,
      peer: perf.ms,
      must: 0.6,
      aim: 0.4,
    },
    {
      work: "Its peak memory, against that perf's",
      unit: 'MiB',
      ours: ours.peakMiB,
      peer: perf.peakMiB,
      must: 0.75,
      aim: 0.5,
    },
  ];
}
