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

export type Fields = Record<string, Field>;

export const inConfig = (...runs: Field['runs']): Field => ({ word: 'config', runs });
export const inConfig1 = (...runs: Field['runs']): Field => ({ word: 'config1', runs });

/** The terms that every PMU has. */
export const WHOLE_WORDS = { config: inConfig([0, 64]), config1: inConfig1([0, 64]) };

export function fieldNamed(fields: Fields, name: string): Field | undefined {
  return Object.hasOwn(fields, name) ? fields[name] : undefined;
}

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
