import { gp, type PmuModel, ruleOf } from '../pmu';
import * as caches from './caches';
import { INTEL, INTEL_FIELDS, topdownOf } from './driver';
import { frontend, REGISTER_NAMES, registers } from './registers';
import { intelRule, type IntelTables, narrowed, type Row } from './rules';

const LOW_FOUR = gp(0, 3);
const HT_BUG_ROW: Row = ['d0-d3', LOW_FOUR, { htBug: true }];

const GENERIC = {
  cycles: '3c',
  instructions: 'c0',
  branches: 'c4',
  'branch-misses': 'c5',
  'cache-references': '4f2e',
  'cache-misses': '412e',
  'bus-cycles': '13c',
  'ref-cycles': '300',
};

/** Before Ice Lake, the topdown names are ordinary events. */
const OLD_TOPDOWN = {
  'topdown-total-slots': '3c',
  'topdown-slots-issued': '10e',
  'topdown-slots-retired': '2c2',
  'topdown-fetch-bubbles': '19c',
  'topdown-recovery-bubbles': '100030d',
};
const TOPDOWN_LEVEL_1 = {
  slots: '400',
  'topdown-retiring': '8000',
  'topdown-bad-spec': '8100',
  'topdown-fe-bound': '8200',
  'topdown-be-bound': '8300',
};
export const TOPDOWN_LEVEL_2 = {
  ...TOPDOWN_LEVEL_1,
  'topdown-heavy-ops': '8400',
  'topdown-br-mispredict': '8500',
  'topdown-fetch-lat': '8600',
  'topdown-mem-bound': '8700',
};
const TRANSACTIONS = {
  'tx-start': '1c9',
  'tx-commit': '2c9',
  'tx-abort': '4c9',
  'tx-conflict': '154',
  'cycles-t': '10000003c',
  'cycles-ct': '30000003c',
};
const ELISION = { 'el-start': '1c8', 'el-commit': '2c8', 'el-abort': '4c8', 'el-conflict': '154' };
const CAPACITY = { 'tx-capacity-read': '8054', 'tx-capacity-write': '254' };

const ANY_INTEL = { driver: INTEL, fields: INTEL_FIELDS, registers: REGISTER_NAMES };
const CLIENT_REGISTERS = registers(0x3f_807f_8fffn);
const SERVER_REGISTERS = registers(0x3f_ffff_8fffn);

const BEFORE_ICE_LAKE = {
  fixed: ['00c0', '003c', '0300'],
  metrics: 0,
  pebsElse: 'refused',
  preciseCycles: [0x108001c2n, 0x108001c0n],
  registers: SERVER_REGISTERS,
  hasTsx: true,
} satisfies Partial<IntelTables>;

const BRIDGE_PEBS = {
  pebsFilteredRows: [HT_BUG_ROW],
  pebsRows: [
    ['01c0 108001c0', gp(1)],
    ['01cd 02cd', gp(3)],
    ['108001c2 00-ff', LOW_FOUR],
  ],
  hasTsx: false,
} satisfies Partial<IntelTables>;

const SANDY_BRIDGE_TABLES: IntelTables = {
  ...BEFORE_ICE_LAKE,
  ...BRIDGE_PEBS,
  pebsRows: [['01c0', gp(1)], ...BRIDGE_PEBS.pebsRows.slice(1)],
  rows: [
    ['04a3 05a3', LOW_FOUR],
    ['02a3 06a3 48', gp(2)],
    ['01c0', gp(1)],
    ['cd', gp(3)],
    HT_BUG_ROW,
  ],
};

export const SANDY_BRIDGE: PmuModel = {
  ...ANY_INTEL,
  general: 4,
  generalWithoutSmt: 8,
  fixedMask: 0b111,
  htBug: true,
  maxPrecise: 2,
  generic: {
    ...GENERIC,
    'stalled-cycles-frontend': '180010e',
    'stalled-cycles-backend': '18001b1',
  },
  cache: caches.SANDY_BRIDGE_CACHE,
  aliases: { ...OLD_TOPDOWN, 'mem-loads': '1cd/3', 'mem-stores': '2cd' },
  rule: intelRule({ ...SANDY_BRIDGE_TABLES, registers: CLIENT_REGISTERS }),
};

const IVY_BRIDGE_TABLES: IntelTables = {
  ...BEFORE_ICE_LAKE,
  ...BRIDGE_PEBS,
  rows: [
    ['0148 08a3 0ca3', gp(2)],
    ['0279 019c 02a3 04a3 05a3 06a3', LOW_FOUR],
    ['01c0', gp(1)],
    HT_BUG_ROW,
  ],
};

export const IVY_BRIDGE: PmuModel = {
  ...SANDY_BRIDGE,
  maxPrecise: 3,
  generic: { ...GENERIC, 'stalled-cycles-frontend': '180010e' },
  cache: caches.IVY_BRIDGE_CACHE,
  rule: intelRule({ ...IVY_BRIDGE_TABLES, registers: CLIENT_REGISTERS }),
};

export const SANDY_BRIDGE_EP: PmuModel = { ...SANDY_BRIDGE, rule: intelRule(SANDY_BRIDGE_TABLES) };
export const IVY_BRIDGE_EP: PmuModel = { ...IVY_BRIDGE, rule: intelRule(IVY_BRIDGE_TABLES) };

export const HASWELL: PmuModel = {
  ...IVY_BRIDGE_EP,
  generic: GENERIC,
  cache: caches.HASWELL_CACHE,
  aliases: {
    ...OLD_TOPDOWN,
    ...TRANSACTIONS,
    ...ELISION,
    'tx-capacity': '254',
    'el-capacity': '254',
    'mem-loads': '1cd/3',
    'mem-stores': '82d0',
  },
  rule: intelRule({
    ...BEFORE_ICE_LAKE,
    rows: [
      ['0148 08a3 0ca3', gp(2)],
      ['01c0', gp(1)],
      ['cd', gp(3)],
      ['04a3', LOW_FOUR],
      HT_BUG_ROW,
    ],
    pebsRows: [
      ['01c0 108001c0', gp(1)],
      ['11d0 21d0 41d0 81d0 12d0 42d0 82d0 d1-d3', LOW_FOUR, { htBug: true }],
      ['108001c2 00-ff', LOW_FOUR],
    ],
  }),
};

export const BROADWELL: PmuModel = {
  ...HASWELL,
  htBug: false,
  cache: caches.BROADWELL_CACHE,
  rule: intelRule({
    ...BEFORE_ICE_LAKE,
    rows: [
      ['0148 a3+08', gp(2)],
      ['d0-d2 cd', LOW_FOUR],
    ],
    pebsRows: [
      ['01c0 108001c0', gp(1)],
      ['108001c2 00-ff', LOW_FOUR],
    ],
  }),
};

export const SKYLAKE: PmuModel = {
  ...BROADWELL,
  cache: caches.SKYLAKE_CACHE,
  aliases: { ...BROADWELL.aliases, 'topdown-recovery-bubbles': '100010d' },
  rule: intelRule({
    ...BEFORE_ICE_LAKE,
    registers: { ...SERVER_REGISTERS, 0x01c6: frontend(0x7fff17n) },
    preciseCycles: [0x108000c0n, 0x108001c0n],
    rows: [
      ['01c0', gp(1)],
      ['d0-d2 cd c6', LOW_FOUR],
    ],
    pebsRows: [
      ['01c0 108001c0', gp(1)],
      ['108000c0 00-ff', LOW_FOUR],
    ],
  }),
};

export const FIXED_0 = { fixed: 0b1 };
export const FIXED_3 = { fixed: 0b1000 };

export const ICE_LAKE: PmuModel = {
  ...ANY_INTEL,
  general: 8,
  fixedMask: 0b1111,
  topdown: topdownOf(4),
  maxPrecise: 3,
  generic: GENERIC,
  cache: caches.ICE_LAKE_CACHE,
  aliases: {
    ...TOPDOWN_LEVEL_1,
    ...TRANSACTIONS,
    ...ELISION,
    ...CAPACITY,
    'el-capacity-read': '8054',
    'el-capacity-write': '254',
    'mem-loads': '1cd/3',
    'mem-stores': '82d0',
  },
  rule: intelRule({
    registers: { ...registers(0x3f_ffff_bfffn), 0x01c6: frontend(0x7fff17n) },
    fixed: ['00c0 01c0 0100', '003c', '0300', '0400'],
    metrics: 4,
    rows: [
      ['04a3 10a3 14a3', gp(0, 7)],
      ['03-0a 1f-28 32 48-56 60-8b a3 a8-b0 b7-bd d0-e6 ef f0-f4', LOW_FOUR],
    ],
    pebsRows: [
      ['01c0 0100', 0, FIXED_0],
      ['0400', 0, FIXED_3],
      ['01cd', gp(0, 7)],
      ['d0-d4', LOW_FOUR],
    ],
    pebsElse: 'usual',
    mostPrecise: { instructions: ruleOf(0, FIXED_0.fixed) },
    hasTsx: true,
  }),
};

export const GOLDEN_COVE_TABLES: IntelTables = {
  registers: {
    ...registers(0x3f_ffff_ffffn, 0x012a, 0x012b),
    0x01c6: frontend(0x7fff1fn),
    0x40ad: frontend(0x7n),
    0x04c2: frontend(0x8n),
  },
  fixed: ['00c0 0100', '003c', '0300 013c', '0400'],
  metrics: 8,
  rows: [
    ['2e 3c', gp(0, 7)],
    ['01-8f 01a3 02a3 08a3 d0-df', LOW_FOUR],
    ['04a4 08a4 02cd ce', gp(0)],
  ],
  pebsRows: [
    ['0100', 0, FIXED_0],
    ['0400', 0, FIXED_3],
    ['c0 01cd', gp(1, 7)],
    ['02cd', gp(0)],
    ['d0-d4', LOW_FOUR],
  ],
  pebsElse: 'usual',
  mostPrecise: {
    instructions: ruleOf(0, FIXED_0.fixed),
    others: (usual) => narrowed(usual, gp(0)),
  },
  hasTsx: true,
};

export const GOLDEN_COVE: PmuModel = {
  ...ICE_LAKE,
  topdown: topdownOf(8),
  knownGap: {
    config: 0x013cn,
    message:
      'Kernels of 2022 kept ref-cycles on fixed2 and bus-cycles off it on this CPU, which gives other shares.',
  },
  generic: { ...GENERIC, 'ref-cycles': '13c' },
  cache: caches.GOLDEN_COVE_CACHE,
  aliases: {
    ...TOPDOWN_LEVEL_2,
    ...TRANSACTIONS,
    ...CAPACITY,
    'mem-loads': '1cd/3',
    'mem-stores': '2cd',
    'mem-loads-aux': '8203',
  },
  rule: intelRule(GOLDEN_COVE_TABLES),
};

export const GRACEMONT_TABLES: IntelTables = {
  registers: registers(0x3f_ffff_ffffn, 0x01b7, 0x02b7, 0x05d0),
  fixed: ['00c0', '003c', '0300 013c'],
  metrics: 0,
  rows: [],
  pebsRows: [
    ['05d0', gp(0, 1)],
    ['06d0', gp(0, 5)],
  ],
  pebsElse: 'usual',
  mostPrecise: { instructions: ruleOf(gp(0), FIXED_0.fixed), others: () => ruleOf(gp(0)) },
  hasTsx: false,
};

export const GRACEMONT: PmuModel = {
  ...GOLDEN_COVE,
  general: 6,
  fixedMask: 0b111,
  topdown: undefined,
  cache: caches.GRACEMONT_CACHE,
  aliases: {
    'topdown-retiring': 'c2',
    'topdown-bad-spec': '73',
    'topdown-fe-bound': '71',
    'topdown-be-bound': '74',
    'mem-loads': '5d0/3',
    'mem-stores': '6d0',
  },
  rule: intelRule(GRACEMONT_TABLES),
};
