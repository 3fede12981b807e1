import { type Encoding, inConfig, inConfig1, WHOLE_WORDS } from '../encoding';
import { type Driver, gp, invalid, pairStarts, type PmuModel, ruleOf } from '../pmu';

const CPU_CYCLES = 0x11;
const CHAIN = 0x1e;
const CYCLE_COUNTER = 0b1;
const [LONG, RDPMC, THRESHOLD] = [0b1n, 0b10n, 0xfffn << 5n];

const codeOf = (config: bigint) => Number(config & 0xffffn);

/** A `long` event counts in 64 bits. Before PMUv3p5 that takes two counters, chained. */
function armModel(hasLongCounters: boolean): PmuModel {
  const needsChain = ({ config1 }: Encoding) => !hasLongCounters && (config1 & LONG) !== 0n;
  const driver: Driver = {
    vendor: 'Arm',
    placement: 'first-free',
    // It needs pseudo-NMIs, which take a boot parameter.
    usualWatchdog: false,
    pmuName: 'armv8_pmuv3_0',
    otherPmuNames: /^armv[89]_(pmuv3(_\d+)?|neoverse_\w+)$/,
    fixedName: 'pmccntr',
    check(request) {
      const { config, config1, modifiers, systemWide } = request;
      if (codeOf(config) === CHAIN) return invalid('the CHAIN event means nothing by itself');
      if (config1 & RDPMC && systemWide) return invalid('rdpmc is for the events of a task');
      if (config1 & RDPMC && needsChain(request) && codeOf(config) !== CPU_CYCLES) {
        return { errno: 'EOPNOTSUPP', why: 'rdpmc cannot read two chained counters' };
      }
      if (modifiers.includes('I')) {
        return { errno: 'EOPNOTSUPP', why: "Arm's counters cannot leave out idle time" };
      }
      return config1 & THRESHOLD ? invalid('this core has no thresholds') : undefined;
    },
  };
  return {
    driver,
    general: 6,
    fixedMask: CYCLE_COUNTER,
    // The driver ignores :p.
    maxPrecise: 3,
    fields: {
      ...WHOLE_WORDS,
      event: inConfig([0, 16]),
      long: inConfig1([0, 1]),
      rdpmc: inConfig1([1, 1]),
      threshold_count: inConfig1([2, 1]),
      threshold_compare: inConfig1([3, 2]),
      threshold: inConfig1([5, 12]),
    },
    generic: {
      cycles: '11',
      instructions: '8',
      branches: '21',
      'branch-misses': '10',
      'cache-references': '4',
      'cache-misses': '3',
      'bus-cycles': '1d',
      'stalled-cycles-frontend': '23',
      'stalled-cycles-backend': '24',
    },
    cache: {
      'L1-dcache': '4 3',
      'L1-icache': '14 1',
      LLC: '36 37',
      dTLB: '25 5',
      iTLB: '26 2',
      branch: '12 10',
      node: '-',
    },
    aliases: {},
    registers: [],
    rule(encoding, _, general) {
      const fixed = codeOf(encoding.config) === CPU_CYCLES ? CYCLE_COUNTER : 0;
      if (!needsChain(encoding)) return ruleOf(gp(0, general - 1), fixed);
      if (encoding.config1 & RDPMC) return ruleOf(0, fixed);
      return ruleOf(pairStarts(general), fixed, { pair: true });
    },
  };
}

/** Neoverse N1 and V1. */
export const PMU_V3 = armModel(false);
/** Neoverse N2 and V2. */
export const PMU_V3P5 = armModel(true);
