import { expect, test } from 'vitest';
import { run } from '../../../../src/engine/areas/stat';
import { planOf, predict, statVectors } from '../stat-support';

/** perf's order is that of a hash table, and its tool and msr events take no counter. */
const spelled = (lists) =>
  lists
    .map(({ grouped, events }) => {
      const names = events.map((name) => name.toLowerCase().replaceAll('@', '/'));
      return `${grouped} ${names.filter((name) => !/^(duration_time|msr\/|tsc$)/.test(name)).sort()}`;
    })
    .filter((list) => !list.endsWith(' '))
    .sort();

test('metrics expand to the lists that perf 6.12 builds', async () => {
  const vectors = statVectors('metrics');
  expect(vectors).toHaveLength(244);
  for (const { name, scenario, lists } of vectors) {
    expect([name, spelled((await run(scenario)).metricLists)]).toEqual([name, spelled(lists)]);
  }
}, 60_000);

test.each([
  ['sapphirerapids', '--topdown', 'tma_retiring', 'exact'],
  ['amdzen4', '-M PipelineL2', 'backend_bound_memory', 'together'],
  ['amdzen4', '-M PipelineL2 --metric-no-group', 'backend_bound_memory', 'apart'],
  ['sapphirerapids', '-M TopdownL3', 'tma_divider', 'none'],
  ['icelakex', '-M tma_info_system_dram_bw_use', 'tma_info_system_dram_bw_use', 'unknown'],
])('on %s, %s leaves %s %s', async (cpu, options, name, trust) => {
  const { metrics } = await predict(`perf stat ${options} ./a`, cpu);
  expect(metrics.find((metric) => metric.name === name).trust).toBe(trust);
});

test.each([
  ['skylakex', 'TopdownL3', 5],
  ['icelakex', 'TopdownL3', 6],
  ['sapphirerapids', 'TopdownL3', 6],
  ['alderlake', 'TopdownL2', 2],
  ['sierraforest', 'TopdownL3', 3],
  ['amdzen4', 'PipelineL2', 3],
  ['neoverse-v2', 'TopdownL1', 2],
])('on %s, the runs for %s hold each metric whole, and are %i', async (cpu, group, count) => {
  const command = `perf stat -M ${group} ./a`;
  const plan = await planOf(command, cpu);
  expect([plan.runCommands.length, plan.runsAtLeast]).toEqual([count, count]);
  const runs = await Promise.all(plan.runCommands.map((own) => predict(own, cpu)));
  const planned = runs.flatMap(({ metrics }) => metrics);
  expect(planned.filter(({ trust }) => trust !== 'exact')).toEqual([]);
  const names = [...planned.map(({ name }) => name), ...(plan.metrics.tooLarge?.names ?? [])];
  expect(new Set(names)).toEqual(
    new Set((await predict(command, cpu)).metrics.map(({ name }) => name)),
  );
  const { events } = await predict(plan.command, cpu);
  const shares = events.flatMap(({ running, otherPmu }) => [running, otherPmu?.running ?? 1]);
  expect(Math.min(...shares)).toBe(plan.smallestShare);
});

test('two starved metrics do not cost the others their groups', async () => {
  const plan = await planOf('perf stat -M TopdownL3 ./a', 'sapphirerapids');
  expect(plan.command).not.toContain('--metric-no-group');
  expect(plan.changes[0]).toMatch(
    /^Left to the further runs.*tma_divider and tma_ports_utilization/,
  );
});

test.each([
  ['graniterapids', '-M TopdownL1', 'has no metrics for Granite Rapids'],
  ['amdzen4', '--topdown', 'Use -M PipelineL1'],
])('on %s, %s is refused', async (cpu, options, message) => {
  await expect(predict(`perf stat ${options} ./a`, cpu)).rejects.toThrow(message);
});
