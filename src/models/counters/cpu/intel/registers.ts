import type { Encoding } from '../encoding';
import type { Rule } from '../pmu';
import { selectorOf } from '../x86';

export const REGISTER_NAMES = [
  'offcore',
  'offcore',
  'load-latency',
  'frontend',
  'first snoop',
  'second snoop',
];
const [OFFCORE_0, OFFCORE_1, LOAD_LATENCY, FRONTEND, SNOOP_0, SNOOP_1] = REGISTER_NAMES.keys();

/** By umask and event code: the extra register that an encoding needs. */
export type Registers = Record<number, { register: number; validBits: bigint }>;

export function registers(
  offcoreBits: bigint,
  first = 0x01b7,
  second = 0x01bb,
  loadLatency = 0x01cd,
): Registers {
  return {
    [first]: { register: OFFCORE_0, validBits: offcoreBits },
    [second]: { register: OFFCORE_1, validBits: offcoreBits },
    [loadLatency]: { register: LOAD_LATENCY, validBits: 0xffffn },
  };
}

export const frontend = (validBits: bigint) => ({ register: FRONTEND, validBits });

export const CRESTMONT_REGISTERS: Registers = {
  ...registers(0x000f_f3ff_ffff_ffffn, 0x01b7, 0x02b7, 0x05d0),
  0x01b7: { register: OFFCORE_0, validBits: 0x800f_f3ff_ffff_ffffn },
  0x0127: { register: SNOOP_0, validBits: (1n << 64n) - 1n },
  0x0227: { register: SNOOP_1, validBits: (1n << 64n) - 1n },
};

/** An offcore event may move to the other register, if that takes its value. */
export function withRegister(rule: Rule, table: Registers, { config, config1 }: Encoding): Rule {
  const use = table[selectorOf(config)];
  if (!use) return rule;
  const twin = Object.values(table).find(
    ({ register }) => register === OFFCORE_0 + OFFCORE_1 - use.register,
  );
  return { ...rule, ...use, movable: twin !== undefined && (config1 & ~twin.validBits) === 0n };
}
