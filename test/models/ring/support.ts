import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { run } from '../../../src/engine/areas/ring';
import { parseWith } from '../../../src/scenario/parse';
import { ringSchema } from '../../../src/scenario/ring';

/** Answers of the kernel's own driver, compiled against a model of the hardware. */
export const vectors = gunzipSync(readFileSync('test/fixtures/vectors/ring.jsonl.gz'))
  .toString()
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line));

export const scenarioOf = (fields) =>
  parseWith(ringSchema, { version: 1, kind: 'ring', ...fields });

export const vectorNamed = (name) =>
  scenarioOf(vectors.find((each) => each.name === name).scenario);

export const runRing = (fields) => run(scenarioOf(fields));

/** In the layout of s390-tools' printf calls, with the figures published for a z17. */
export const LSCPUMF = `CPU-measurement Counter Facility
--------------------------------------------------------------------------
Version: 3.8

Authorized counter sets:
    Basic counter Set

Linux perf event support: Yes (PMU: cpum_cf)

CPU-measurement Sampling Facility
--------------------------------------------------------------------------
Sampling Interval:
     Minimum:      22032 cycles (approx.    250000 Hz)
     Maximum:  180464112 cycles (approx.        30 Hz)

Authorized sampling modes:
     basic:      (sample size:  32 bytes)
     diagnostic: (sample size: 171 bytes)

Linux perf event support: Yes (PMU: cpum_sf)

Current sampling buffer settings for cpum_sf:
    Basic-sampling mode
\tMinimum:     15 sample-data-blocks (  64KB)
\tMaximum:   8176 sample-data-blocks (  32MB)

    Diagnostic-sampling mode (including basic-sampling)
\tMinimum:     90 sample-data-blocks ( 364KB)
\tMaximum:  49056 sample-data-blocks ( 192MB)
        Size factor:  6
`;

export const SCRIPT = `# the block fills between load and swap
start
sample 1200
interrupt 3 before swap 1, 2 before swap 2
read 8
read
tick
stop
`;
