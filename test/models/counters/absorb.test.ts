import { expect, test } from 'vitest';
import { absorb, absorbPaste, kindsOfText } from '../../../src/engine/areas/stat';
import { scenario } from './stat-support';

const HINT = `<not counted> cycles (0.00%)

Some events weren't counted. Try disabling the NMI watchdog:
\techo 0 > /proc/sys/kernel/nmi_watchdog
\tperf stat ...
\techo 1 > /proc/sys/kernel/nmi_watchdog`;
const CSV = '1234,,cycles,80,80.00,,';

test.each([
  ['[{"EventName": "a"}]', ['events']],
  ['processor: 0\ncpu family: 6\nmodel: 85', ['cpu']],
  ['#!/bin/sh\nperf stat -e cycles ls\n 1,234 cycles', ['command', 'output']],
  ['$ perf stat ls\n$ lscpu\nCPU family: 6\nModel: 85', ['cpu', 'command']],
  [CSV, ['output']],
  [HINT, ['output']],
  [HINT.replace(/^/gm, '> ').replaceAll('\n', '\r\n'), ['output']],
  [
    '# cmdline : /usr/bin/perf record -e sched:sched_switch\nls 12 [000] 1.5: sched:sched_switch: x',
    [],
  ],
])('%j holds %j', (text, kinds) => {
  expect(kindsOfText(text)).toEqual(kinds);
});

const WITH_OUTPUT = scenario('perf stat -e cycles ls', 'skylake', { observed: CSV });

test.each([
  [
    '',
    'perf stat -e cycles,cs ls',
    '',
    { events: 'perf stat -e cycles,cs ls', observed: undefined },
  ],
  ['', 'cs,branches', '', { events: 'cs,branches', observed: undefined }],
  ['perf stat -e cycles', ':u', ' ls', { events: 'perf stat -e cycles:u ls', observed: CSV }],
  ['', HINT, '', { events: WITH_OUTPUT.events, observed: HINT }],
  [
    '',
    'CPU family: 6\nModel: 60\n$ perf stat ls\n',
    '',
    { cpu: 'haswell', events: '$ perf stat ls' },
  ],
])('a paste after %j of %j', async (before, pasted, after, changes) => {
  expect((await absorbPaste(WITH_OUTPUT, before, pasted, after)).scenario).toMatchObject(changes);
});

test('an unknown CPU changes nothing, and offers the nearest', async () => {
  const { scenario: kept, offer } = await absorb(WITH_OUTPUT, ['cpu'], 'CPU family: 6\nModel: 204');
  expect([kept, offer.scenario.cpu]).toEqual([WITH_OUTPUT, 'lunarlake']);
});
