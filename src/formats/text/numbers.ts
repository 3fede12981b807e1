import { Char, skipDigits, skipHexDigits } from './scan';

/** How digits without `0x` are meant. */
type Radix = 10 | 16;

const WORD = 2 ** 32;

function hasHexPrefix(bytes: Uint8Array, at: number, end: number): boolean {
  return bytes[at] === Char.Zero && at + 2 < end && bytes[at + 1] === Char.LowerX;
}

const digitValue = (byte: number) => (byte <= 57 ? byte - 48 : (byte | 32) - 87);

/** Where the number at `start` ends, or -1 if there is none. */
export function numberEnd(bytes: Uint8Array, start: number, end: number, radix: Radix): number {
  if (start >= end) return -1;
  let at = bytes[start] === Char.Dash ? start + 1 : start;
  const prefixed = hasHexPrefix(bytes, at, end);
  if (prefixed) at += 2;
  const stop =
    prefixed || radix === 16 ? skipHexDigits(bytes, at, end) : skipDigits(bytes, at, end);
  return stop > at ? stop : -1;
}

/** The low 32 bits of a number, signed. */
export function intValue(bytes: Uint8Array, start: number, end: number, radix: Radix): number {
  const negative = bytes[start] === Char.Dash;
  let at = negative ? start + 1 : start;
  if (hasHexPrefix(bytes, at, end)) {
    at += 2;
    radix = 16;
  }
  let value = 0;
  for (; at < end; at++) value = (Math.imul(value, radix) + digitValue(bytes[at])) | 0;
  return negative ? -value | 0 : value;
}

/** The high 32 bits of an unsigned 64-bit number. */
export function highValue(bytes: Uint8Array, start: number, end: number, radix: Radix): number {
  if (hasHexPrefix(bytes, start, end)) return highValue(bytes, start + 2, end, 16);
  if (radix === 16) return end - start > 8 ? intValue(bytes, start, end - 8, 16) : 0;
  let high = 0;
  let low = 0;
  for (let at = start; at < end; at++) {
    const sum = low * 10 + digitValue(bytes[at]);
    low = sum >>> 0;
    high = (Math.imul(high, 10) + (sum - low) / WORD) | 0;
  }
  return high;
}
