import type { Cache } from '../cpu/pmu';

/** From each spelling to the generic event that it means. */
export const GENERIC_NAMES = new Map([
  ...`cycles instructions branches branch-misses cache-references cache-misses bus-cycles
    ref-cycles stalled-cycles-frontend stalled-cycles-backend`
    .split(/\s+/)
    .map((name) => [name, name] as const),
  ['cpu-cycles', 'cycles'],
  ['branch-instructions', 'branches'],
  ['idle-cycles-frontend', 'stalled-cycles-frontend'],
  ['idle-cycles-backend', 'stalled-cycles-backend'],
]);

export const SOFTWARE_NAMES = new Set(
  `task-clock cpu-clock page-faults faults minor-faults major-faults context-switches cs
  cpu-migrations migrations alignment-faults emulation-faults cgroup-switches dummy bpf-output
  duration_time user_time system_time`.split(/\s+/),
);

/** PMUs whose events may join any group, as software events do. */
export const SOFTWARE_PMUS = new Set(['software', 'tracepoint', 'msr', 'kprobe', 'uprobe']);

export const OTHER_PMUS =
  /^(uncore|unc_|amd_|ibs_|cstate_|power|intel_|i915|breakpoint|imc|cha|cbox|arb|upi|qpi|iio|m2m|pcu|arm_|hisi_|ali_|nvidia_|smmu|cs_etm)/;

const CACHES: { cache: Cache; spellings: string; operations: number[] }[] = [
  { cache: 'L1-dcache', spellings: 'L1-dcache l1-d l1d L1-data', operations: [0, 1, 2] },
  { cache: 'L1-icache', spellings: 'L1-icache l1-i l1i L1-instruction', operations: [0, 2] },
  { cache: 'LLC', spellings: 'LLC L2', operations: [0, 1, 2] },
  { cache: 'dTLB', spellings: 'dTLB d-tlb Data-TLB', operations: [0, 1, 2] },
  { cache: 'iTLB', spellings: 'iTLB i-tlb Instruction-TLB', operations: [0] },
  { cache: 'branch', spellings: 'branch branches bpu btb bpc', operations: [0] },
  { cache: 'node', spellings: 'node', operations: [0, 1, 2] },
];
const OPERATIONS = [
  ['load', 'loads', 'read'],
  ['store', 'stores', 'write'],
  ['prefetch', 'prefetches', 'speculative-read', 'speculative-load'],
];
const RESULTS = [
  ['refs', 'Reference', 'ops', 'access'],
  ['misses', 'miss'],
];

export interface CacheName {
  spelling: string;
  cache: Cache;
  /** The place in a row of a CacheTable. */
  column: number;
}

/** An operation and a result may come in either order. Loads and accesses go without saying. */
function endings(operation: number, result: number): Set<string> {
  const suffixes = (words: string[], optional: boolean) =>
    words.map((word) => `-${word}`).concat(optional ? '' : []);
  return new Set(
    suffixes(OPERATIONS[operation], operation === 0).flatMap((first) =>
      suffixes(RESULTS[result], result === 0).flatMap((second) => [first + second, second + first]),
    ),
  );
}

export function cacheNamed(lowerCase: string): CacheName | undefined {
  for (const { cache, spellings, operations } of CACHES) {
    for (const start of spellings.split(' ')) {
      if (!lowerCase.startsWith(start.toLowerCase())) continue;
      const rest = lowerCase.slice(start.length);
      if (rest !== '' && !rest.startsWith('-')) continue;
      for (const column of operations.flatMap((operation) => [2 * operation, 2 * operation + 1])) {
        const ending = [...endings(column >> 1, column & 1)].find((e) => e.toLowerCase() === rest);
        if (ending !== undefined) return { spelling: start + ending, cache, column };
      }
    }
  }
  return undefined;
}

/** The cache events as `perf list` spells them. */
export const CACHE_NAMES = CACHES.flatMap(({ cache, operations }) =>
  operations.flatMap((operation) => {
    const [one, many] = OPERATIONS[operation];
    return [`${cache}-${many}`, `${cache}-${one}-misses`];
  }),
);
