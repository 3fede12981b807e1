/** The two words of perf_event_attr that choose a hardware event. */
export interface Encoding {
  config: bigint;
  /** The value for the event's extra register, if it has one. */
  config1: bigint;
}

/** From "config" or "config/config1" in hex, the form of the tables and catalogs. */
export function parseEncoding(text: string): Encoding {
  const [config, config1 = '0'] = text.split('/');
  return { config: BigInt(`0x${config}`), config1: BigInt(`0x${config1}`) };
}

export function formatEncoding({ config, config1 }: Encoding): string {
  return config.toString(16) + (config1 === 0n ? '' : `/${config1.toString(16)}`);
}

/** Where a term of `cpu/…/` goes: runs of [first bit, width], filled from the value's low end. */
export interface Field {
  word: keyof Encoding;
  runs: [number, number][];
}

const inConfig = (...runs: Field['runs']): Field => ({ word: 'config', runs });
const inConfig1 = (width: number): Field => ({ word: 'config1', runs: [[0, width]] });

const COMMON_FIELDS = {
  config: inConfig([0, 64]),
  config1: inConfig1(64),
  umask: inConfig([8, 8]),
  edge: inConfig([18, 1]),
  inv: inConfig([23, 1]),
  cmask: inConfig([24, 8]),
};

export const FIELDS = {
  intel: new Map<string, Field>(
    Object.entries({
      ...COMMON_FIELDS,
      event: inConfig([0, 8]),
      pc: inConfig([19, 1]),
      any: inConfig([21, 1]),
      in_tx: inConfig([32, 1]),
      in_tx_cp: inConfig([33, 1]),
      offcore_rsp: inConfig1(64),
      ldlat: inConfig1(16),
      frontend: inConfig1(24),
    }),
  ),
  amd: new Map<string, Field>(
    Object.entries({ ...COMMON_FIELDS, event: inConfig([0, 8], [32, 4]) }),
  ),
};

export type Vendor = keyof typeof FIELDS;

export function largestValue({ runs }: Field): bigint {
  return (1n << BigInt(runs.reduce((bits, [, width]) => bits + width, 0))) - 1n;
}

export function withField(encoding: Encoding, field: Field, value: bigint): Encoding {
  let word = encoding[field.word];
  let rest = value;
  for (const [first, width] of field.runs) {
    const mask = (1n << BigInt(width)) - 1n;
    word = (word & ~(mask << BigInt(first))) | ((rest & mask) << BigInt(first));
    rest >>= BigInt(width);
  }
  return { ...encoding, [field.word]: word };
}

/** The umask and the low 8 bits of the event code. */
export function selectorOf(config: bigint): number {
  return Number(config & 0xffffn);
}
