import type { StatScenario } from '../../scenario/stat';
import type { Example } from '../kit/ExampleList';

function scenario(cpu: string, events: string, more?: Partial<StatScenario>): StatScenario {
  return { version: 1, kind: 'stat', cpu, smt: true, watchdog: true, events, ...more };
}

export const EXAMPLES: Example<StatScenario>[] = [
  {
    title: 'The watchdog starves a group',
    lesson:
      'The group is validated on an empty PMU, so it opens. It then never fits, and still takes its turns.',
    scenario: scenario(
      'skylake',
      "perf stat -e '{cycles,branches,branch-misses,cache-references,cache-misses}' -e instructions,L1-dcache-loads,L1-dcache-load-misses ./app",
    ),
  },
  {
    title: 'Why -d multiplexes',
    lesson:
      'A pass ends at the first event that does not fit, so even instructions, with a counter of its own, loses time.',
    scenario: scenario('skylake', 'perf stat -d ./app'),
  },
  {
    title: 'Can I trust this metric?',
    lesson:
      'The events of a topdown level do not fit at once. A metric whose events take turns mixes different moments.',
    scenario: scenario('sapphirerapids', 'perf stat -M TopdownL3 ./app'),
  },
  {
    title: 'The HT bug',
    lesson:
      'From Sandy Bridge to Haswell, one memory event halves the general counters. Turn SMT off to see them return.',
    scenario: scenario(
      'haswell',
      'perf stat -e mem_load_uops_retired.l1_hit,mem_load_uops_retired.l1_miss,mem_load_uops_retired.l2_hit ./app',
    ),
  },
  {
    title: 'Topdown needs slots',
    lesson: 'Topdown metrics take no counter, but open only in a group that slots leads.',
    scenario: scenario(
      'icelake',
      'perf stat -e topdown-retiring,topdown-bad-spec,topdown-fe-bound,topdown-be-bound,cycles,instructions ./app',
    ),
  },
  {
    title: 'Two offcore registers',
    lesson:
      'Counters are not the only limit: each of these needs its own value in one of two registers.',
    scenario: scenario(
      'sapphirerapids',
      'perf stat -e cycles,LLC-loads,LLC-load-misses,LLC-stores,LLC-store-misses ./app',
    ),
  },
  {
    title: 'Counter pairs on Zen',
    lesson:
      'An event that counts FLOPs takes two neighbouring counters, and the watchdog takes one.',
    scenario: scenario(
      'amdzen3',
      'perf stat -e cycles,instructions,fp_ret_sse_avx_ops.all,fp_ret_sse_avx_ops.mac_flops,branches,branch-misses ./app',
    ),
  },
  {
    title: 'It fits, but is refused',
    lesson:
      "On family 15h, a retry uses up one of the six places. This was found in 6.12's code, and is not confirmed on hardware.",
    scenario: scenario('amdfam15h', "perf stat -e '{r2e,r43,r45,r46,rc0,rc2}' ./app", {
      watchdog: false,
    }),
  },
];
