import { execFileSync } from 'node:child_process';
import { againstOneCore, inTurn, perfloupe } from './support/measure.js';

/** @type {import('./support/workspace.js').Benchmark} */
export default function traceDat(workspace) {
  workspace.uses('trace-cmd');
  const file = workspace.traceDat();
  const commands = [perfloupe('summary', file), ['trace-cmd', 'report', '-i', file]];
  const [ours, report] = inTurn(commands, workspace.rounds(9));
  const packed = workspace.made('zstd.dat', (made) => {
    const options = ['--compression', 'zstd', '-i', file, '-o', made];
    execFileSync('trace-cmd', ['convert', ...options], { stdio: 'ignore' });
  });
  const work = '`summary` on trace.dat, against `trace-cmd report`';
  return [
    { work, unit: 'ms', ours: ours.ms, peer: report.ms, must: 0.08, aim: 0.05 },
    {
      work: 'The same packed with zstd, on all cores, against one',
      ...againstOneCore(perfloupe('summary', packed), workspace.rounds(9)),
    },
  ];
}
