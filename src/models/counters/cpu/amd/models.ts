import { bitCount } from '../../assign/constraint';
import { inConfig } from '../encoding';
import {
  type CacheTable,
  type Driver,
  gp,
  pairStarts,
  type PmuModel,
  type Rule,
  ruleOf,
} from '../pmu';
import { checkPrecision, PRECISE_COUNTING, selectorOf, X86_FIELDS } from '../x86';

const ALL = gp(0, 5);
const LOWER = gp(0, 2);
const UPPER = gp(3, 5);
const RETIRED_FLOPS = 0x003;
const IBS_EVENTS = [0x76n, 0xc1n];

const AMD: Driver = {
  vendor: 'AMD',
  placement: 'search',
  usualWatchdog: true,
  pmuName: 'cpu',
  check(request, pmu) {
    if (request.precise === 0) return undefined;
    const tooPrecise = checkPrecision(request, pmu);
    if (tooPrecise) return tooPrecise;
    if (IBS_EVENTS.includes(request.config)) {
      return request.samples ? { handedTo: 'IBS' } : PRECISE_COUNTING;
    }
    const why = 'on AMD, :p hands the event to IBS, which knows only cycles, r76 and rc1';
    return { errno: 'ENOENT', why };
  },
};

/** Twelve bits: config bits 0 to 7, then 32 to 35. */
function codeOf(config: bigint): number {
  return Number((config & 0xffn) | ((config >> 24n) & 0xf00n));
}

const EXCEPTIONS_15H: [codes: number[], rule: Rule][] = [
  [[0x08f, 0x187, 0x188], ruleOf(gp(0))],
  [[0x003, 0x00b, 0x00d, 0x02d], ruleOf(gp(3))],
  [[0x02e], ruleOf(gp(0) | gp(3), 0, { overlap: true })],
  [[0x023, 0x043, 0x045, 0x046, 0x054, 0x055], ruleOf(LOWER)],
  [[0x1c0], ruleOf(UPPER)],
  [[0x0db, 0x0dc, 0x0dd, 0x0de, 0x0df, 0x1d6, 0x1d8], ruleOf(ALL)],
];

/** By the second hex digit of the code. E and F belong to the northbridge's PMU. */
const UNITS_15H = [
  [UPPER, UPPER, ALL, ALL, ALL, ALL, LOWER, LOWER],
  [LOWER, LOWER, 0, 0, ALL, LOWER, 0, 0],
].flat();

function family15hRule(config: bigint): Rule {
  const code = codeOf(config);
  const umask = selectorOf(config) >> 8;
  if (code === 0x000 && umask & 0x0f && umask & 0xf0) return ruleOf(gp(3));
  if (code === 0x004 && bitCount(umask) > 1) return ruleOf(gp(3));
  if (code === 0x031) return ruleOf(bitCount(umask) > 1 ? 0 : LOWER);
  const exception = EXCEPTIONS_15H.find(([codes]) => codes.includes(code));
  return exception?.[1] ?? ruleOf(UNITS_15H[(code >> 4) & 0xf]);
}

const FAMILY_15H_CACHE: CacheTable = {
  'L1-dcache': '40 141 - - 267 167',
  'L1-icache': '80 81 ! ! 14b',
  LLC: '37d 37e 17f',
  dTLB: '40 746',
  iTLB: '80 385',
  branch: 'c2 c3',
  node: 'b8e9 98e9 ! ! ! !',
};

const ZEN_CACHE: CacheTable = {
  'L1-dcache': '40 c860 - - ff5a',
  'L1-icache': '80 81',
  LLC: '-',
  dTLB: 'ff45 f045',
  iTLB: '84 ff85',
  branch: 'c2 c3',
  node: '- - ! ! ! !',
};

const GENERIC = { cycles: '76', instructions: 'c0', branches: 'c2', 'branch-misses': 'c3' };
const ZEN_GENERIC = { ...GENERIC, 'cache-references': 'ff60', 'cache-misses': '964' };

export const FAMILY_15H: PmuModel = {
  driver: AMD,
  general: 6,
  fixedMask: 0,
  fields: { ...X86_FIELDS, event: inConfig([0, 8], [32, 4]) },
  maxPrecise: 2,
  generic: {
    ...GENERIC,
    'cache-references': '77d',
    'cache-misses': '77e',
    'stalled-cycles-frontend': 'd0',
    'stalled-cycles-backend': 'd1',
  },
  cache: FAMILY_15H_CACHE,
  aliases: {},
  registers: [],
  rule: ({ config }) => family15hRule(config),
};

export const ZEN_1: PmuModel = {
  ...FAMILY_15H,
  generic: { ...ZEN_GENERIC, 'stalled-cycles-frontend': '287', 'stalled-cycles-backend': '187' },
  cache: ZEN_CACHE,
  rule: ({ config }, _, general) =>
    codeOf(config) === RETIRED_FLOPS
      ? ruleOf(pairStarts(general), 0, { pair: true })
      : ruleOf(gp(0, general - 1)),
};

export const ZEN_2: PmuModel = {
  ...ZEN_1,
  generic: { ...ZEN_GENERIC, 'stalled-cycles-frontend': 'a9' },
};

export const ZEN_4: PmuModel = {
  ...ZEN_2,
  generic: { ...ZEN_2.generic, 'ref-cycles': '100000120' },
};
