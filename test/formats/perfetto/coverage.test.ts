import { expect, test } from 'vitest';
import { readFiles } from '../../support/events';
import { bundle, compactSched, traceOf } from './write-perfetto';

const switches = (...times) =>
  compactSched(
    times.map((ns) => ({ ns, prev_state: 1, next_pid: 7, next_prio: 120, next_comm: 't7' })),
  );
const read = (...packets) => readFiles({ trace: traceOf(...packets) });
const WHOLE_CPU = bundle(0, switches(1000, 9000));
const SHORT_CPU = bundle(1, switches(4000, 5000));
const ftraceStats = (phase, ...counters) => [
  [
    34,
    [
      [1, phase],
      [2, [[1, 1], ...counters]],
    ],
  ],
];
const bufferStats = (...buffers) => [[35, buffers.map((counters) => [1, counters])]];
const HEAD = { cpu: 1, fromNs: 0, toNs: 3000, cause: 'overwritten' };
const TAIL = { cpu: 1, fromNs: 4000, toNs: 8000, cause: 'buffer-full' };
const ftraceInBuffer = (index) => [
  [
    33,
    [
      [
        2,
        [
          [
            1,
            [
              [1, 'linux.ftrace'],
              [2, index],
            ],
          ],
        ],
      ],
    ],
  ],
];

test.each([
  ['nothing', [SHORT_CPU], [], 0],
  ['a first bundle that names an earlier one', [bundle(1, switches(4000), [10, 3900])], [HEAD], 0],
  ['the same, from before the trace', [bundle(1, switches(4000), [10, 500])], [], 0],
  ['overwritten chunks', [SHORT_CPU, bufferStats([[3, 2]])], [HEAD], 0],
  ['discarded chunks', [SHORT_CPU, bufferStats([[18, 2]])], [TAIL], 0],
  ['chunks of another buffer', [ftraceInBuffer(1), SHORT_CPU, bufferStats([[3, 2]], [])], [], 0],
  ['overruns', [ftraceStats(1, [3, 5]), SHORT_CPU, ftraceStats(2, [3, 12])], [HEAD], 7],
  [
    'overruns of an earlier session',
    [ftraceStats(1, [3, 5]), SHORT_CPU, ftraceStats(2, [3, 5])],
    [],
    0,
  ],
  ['dropped events', [SHORT_CPU, ftraceStats(2, [8, 3])], [TAIL], 3],
  [
    'a page that was not parsed',
    [bundle(1, switches(2000, 4000), [8, [[1, 4000]]]), bundle(1, switches(7000))],
    [{ cpu: 1, fromNs: 3000, toNs: 6000, cause: 'unread' }],
    0,
  ],
])('the gaps after %s', async (_, packets, gaps, lost) => {
  expect(await read(WHOLE_CPU, ...packets)).toMatchObject({ lost, coverage: { gaps } });
});

test('a build fingerprint shows Android', async () => {
  expect((await read([[45, [[2, 'vendor/device:14']]]], WHOLE_CPU)).facts.isAndroid).toBe(true);
});
