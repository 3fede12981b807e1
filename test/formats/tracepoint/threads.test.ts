import { expect, test } from 'vitest';
import { expectTasks, summaryOfFiles } from '../../support/events';
import { bytesOf, expectedFor } from './inspect';

test.each([
  'perf-sched-s390x-6.1/perf.data.xz',
  'perf612-pipe-zstd-6.12/perf.data',
  'perf-process-6.12/perf.data.xz',
  'perf-switch-events-6.12/perf.data.xz',
  'tracecmd-v6-6.1/trace.dat.xz',
  'tracecmd-s390x-6.1/trace.dat',
])("%s gives each thread the switches, states and run time of the tool's text", async (name) => {
  const summary = await summaryOfFiles({ recording: await bytesOf(name) });
  const { events, tasks } = expectedFor(name);
  expect(summary.events).toBe(events);
  expectTasks(summary, tasks);
});
