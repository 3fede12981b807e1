import { inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function traceDat(workspace) {
  workspace.uses('trace-cmd');
  const file = workspace.traceDat();
  const commands = [perfloupe('summary', file), ['trace-cmd', 'report', '-i', file]];
  const [ours, report] = inTurn(commands, workspace.rounds(9));
  const work = '`summary` on trace.dat, against `trace-cmd report`';
  return [{ work, unit: 'ms', ours: ours.ms, peer: report.ms, must: 0.08, aim: 0.05 }];
}
