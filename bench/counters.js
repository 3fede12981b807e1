import fs from 'node:fs';
import { randomLcg, shuffler } from 'd3';
import { inTurn, perfloupe } from './support/measure.js';

// Haswell is the slowest case: under the HT bug, the rotation takes longest to repeat itself.
const CPUS = ['haswell', 'sapphirerapids', 'amdzen4'];
const TOPDOWN_CPUS = ['skylakex', 'icelakex', 'sapphirerapids', 'meteorlake'];
const PREDICTIONS = 100;

/** Lists of different events from the CPU's catalog, the same on every run. @param {string} cpu */
function listMaker(cpu) {
  const file = new URL(`../src/models/counters/catalogs/${cpu}.json`, import.meta.url);
  /** @type {unknown} */
  const catalog = JSON.parse(fs.readFileSync(file, 'utf8'));
  const names = Object.keys(/** @type {{ events: object }} */ (catalog).events);
  const shuffle = shuffler(randomLcg(0.5));
  return (/** @type {number} */ count) => shuffle(names).slice(0, count).join();
}

/** @type {import('./support/workspace.js').Benchmark} */
export default function counters(workspace) {
  const rounds = workspace.rounds(5);
  /** @type {import('./support/table.js').Row[]} */
  const ofEvents = CPUS.flatMap((cpu) => {
    const listOf = listMaker(cpu);
    const timeOfRunning = (/** @type {number} */ count) => {
      const line = () => JSON.stringify({ version: 1, kind: 'stat', cpu, events: listOf(64) });
      const input = Array.from({ length: count }, line).join('\n');
      return inTurn([perfloupe('run', '-')], rounds, { input })[0].ms;
    };
    const planning = perfloupe('counters', '--cpu', cpu, '-e', listOf(100), '--regroup', '--json');
    return [
      {
        work: `Each further prediction for 64 events in one \`run\`, on ${cpu}`,
        unit: 'ms',
        ours: (timeOfRunning(1 + PREDICTIONS) - timeOfRunning(1)) / PREDICTIONS,
        must: 16,
      },
      {
        work: `\`counters --regroup\` plans 100 events on ${cpu}, start-up included`,
        unit: 'ms',
        ours: inTurn([planning], rounds)[0].ms,
        must: 1000,
      },
    ];
  });
  /** @type {import('./support/table.js').Row[]} */
  const ofMetrics = TOPDOWN_CPUS.map((cpu) => {
    const planning = perfloupe(
      'counters',
      '--cpu',
      cpu,
      '-e',
      'perf stat -M TopdownL3 ./app',
      '--regroup',
      '--json',
    );
    return {
      work: `\`counters --regroup\` plans TopdownL3 on ${cpu}, start-up included`,
      unit: 'ms',
      ours: inTurn([planning], rounds)[0].ms,
      must: 1000,
    };
  });
  return [...ofEvents, ...ofMetrics];
}
