import { inConfig, inConfig1 } from '../encoding';
import { gp, type PmuModel, ruleOf } from '../pmu';
import { INTEL_FIELDS } from './driver';
import {
  FIXED_0,
  FIXED_3,
  GOLDEN_COVE,
  GOLDEN_COVE_TABLES,
  GRACEMONT,
  GRACEMONT_TABLES,
  TOPDOWN_LEVEL_2,
} from './models';
import { CRESTMONT_REGISTERS, frontend, registers } from './registers';
import { intelRule, type IntelTables, narrowed } from './rules';

const FRONTEND_REGISTERS = {
  0x02c6: frontend(0x9n),
  0x03c6: frontend(0x7fff1fn),
  0x40ad: frontend(0x7n),
  0x04c2: frontend(0x8n),
};
const REDWOOD_COVE_TABLES: IntelTables = {
  ...GOLDEN_COVE_TABLES,
  registers: { ...registers(0x3f_ffff_ffffn, 0x012a, 0x012b), ...FRONTEND_REGISTERS },
};

/** Granite Rapids. */
export const REDWOOD_COVE_SERVER: PmuModel = {
  ...GOLDEN_COVE,
  knownGap: undefined,
  rule: intelRule(REDWOOD_COVE_TABLES),
};

/** The P-cores of Meteor Lake, which have no TSX. */
export const REDWOOD_COVE: PmuModel = {
  ...REDWOOD_COVE_SERVER,
  aliases: { ...TOPDOWN_LEVEL_2, 'mem-loads': '1cd/3', 'mem-stores': '2cd' },
  rule: intelRule({ ...REDWOOD_COVE_TABLES, hasTsx: false }),
};

/** From version 6 of the architecture, the umask has a second byte. */
const VERSION_6_FIELDS = { umask: inConfig([8, 8], [40, 8]), eq: inConfig([36, 1]) };

/** The P-cores of Lunar Lake and Arrow Lake. */
export const LION_COVE: PmuModel = {
  ...REDWOOD_COVE,
  general: 10,
  fields: { ...INTEL_FIELDS, ...VERSION_6_FIELDS },
  rule: intelRule({
    ...GOLDEN_COVE_TABLES,
    rows: [
      ['0148 0175 08a3 0ca3', gp(2)],
      ['04a4 08a4', gp(0)],
      ['10a4 01b1', gp(3)],
      ['01cd', gp(2, 9)],
      ['02cd', gp(0, 1)],
      ['87d0', gp(0, 9)],
      ['20 012a 012b d0-df 00e0', gp(0, 3)],
    ],
    pebsRows: [
      ['0100', 0, FIXED_0],
      ['0400', 0, FIXED_3],
      ['012a 012b', gp(0)],
    ],
    registers: {
      ...registers(0xfff_ffff_ffffn, 0x012a, 0x012b),
      ...FRONTEND_REGISTERS,
      0x40ad: frontend(0xfn),
    },
    hasTsx: false,
  }),
};

const CRESTMONT_TABLES: IntelTables = {
  ...GRACEMONT_TABLES,
  registers: CRESTMONT_REGISTERS,
  mostPrecise: {
    instructions: ruleOf(gp(0, 1), FIXED_0.fixed),
    others: (usual) => narrowed(usual, gp(0, 1)),
  },
};

/** The E-cores of Meteor Lake. */
export const CRESTMONT: PmuModel = {
  ...GRACEMONT,
  general: 8,
  fields: { ...INTEL_FIELDS, snoop_rsp: inConfig1([0, 64]) },
  knownGap: undefined,
  rule: intelRule(CRESTMONT_TABLES),
};

/** Sierra Forest and Grand Ridge. */
export const CRESTMONT_SERVER: PmuModel = {
  ...CRESTMONT,
  aliases: { ...CRESTMONT.aliases, 'topdown-retiring': '72' },
};

/** The E-cores of Lunar Lake and Arrow Lake. Three topdown events have fixed counters, after a gap. */
export const SKYMONT: PmuModel = {
  ...CRESTMONT,
  fixedMask: 0b111_0111,
  fields: { ...CRESTMONT.fields, ...VERSION_6_FIELDS },
  aliases: {
    ...CRESTMONT.aliases,
    'topdown-retiring': '2c2',
    'topdown-fe-bound': '19c',
    'topdown-be-bound': '2a4',
  },
  rule: intelRule({
    ...CRESTMONT_TABLES,
    fixed: { ...CRESTMONT_TABLES.fixed, 4: '0073', 5: '019c', 6: '02c2' },
  }),
};
