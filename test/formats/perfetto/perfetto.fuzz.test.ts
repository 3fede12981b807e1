import { deflateSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { eventsOf, readFiles, unpackFixture } from '../../support/events';
import { fuzz } from '../../support/fuzz';
import { bundle, event, traceOf } from './write-perfetto';

test('a damaged Perfetto trace opens or is refused', async () => {
  const [converted] = Object.values(await unpackFixture('recorded/lttng-6.1/converted.pftrace.xz'));
  const generic = [
    [1, 'contention_end'],
    [
      2,
      [
        [1, 'lock_addr'],
        [5, 2n ** 63n],
      ],
    ],
  ];
  const descriptor = [
    11,
    [
      [1, 65536],
      [
        2,
        [
          [1, 'tick'],
          [
            2,
            [
              [1, 'n'],
              [3, 1],
              [5, 4],
            ],
          ],
        ],
      ],
    ],
  ];
  const varied = traceOf(
    // The probe checks the first packets, so damage there would never reach the reader.
    ...Array(8).fill([]),
    [
      [
        2,
        [
          [
            1,
            [
              [1, 70],
              [3, 'kiln'],
            ],
          ],
          [
            2,
            [
              [1, 71],
              [3, 70],
            ],
          ],
        ],
      ],
    ],
    bundle(
      1,
      descriptor,
      event(5, 7, 327, generic),
      event(6, 7, 65536, [[1, 9]]),
      event(7, 7, 3, [[2, 'x']]),
    ),
  );
  const samples = [converted.subarray(0, 40_000), varied, traceOf([[50, deflateSync(varied)]])];
  expect(await fuzz(samples, async (trace) => eventsOf(await readFiles({ trace })))).toEqual([]);
});
