/** Small steps over bytes. Each stops at the bound that it is given. */

export enum Char {
  Tab = 9,
  Newline = 10,
  Return = 13,
  Escape = 27,
  Space = 32,
  Quote = 34,
  Hash = 35,
  OpenParen = 40,
  CloseParen = 41,
  Comma = 44,
  Dash = 45,
  Dot = 46,
  Slash = 47,
  Zero = 48,
  Colon = 58,
  Less = 60,
  Equals = 61,
  Greater = 62,
  OpenBracket = 91,
  Backslash = 92,
  CloseBracket = 93,
  LowerX = 120,
  OpenBrace = 123,
  CloseBrace = 125,
}

const decoder = new TextDecoder();
const encoder = new TextEncoder();

export const bytesOf = (text: string): Uint8Array => encoder.encode(text);

export function textOf(bytes: Uint8Array, start: number, end: number): string {
  return decoder.decode(bytes.subarray(start, end));
}

export const isBlank = (byte: number): boolean => byte === 32 || byte === 9;
export const isDigit = (byte: number): boolean => byte >= 48 && byte <= 57;

function isHexDigit(byte: number): boolean {
  return isDigit(byte) || ((byte | 32) >= 97 && (byte | 32) <= 102);
}

export function skipBlanks(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && isBlank(bytes[at])) at++;
  return at;
}

export function skipBlanksBack(bytes: Uint8Array, at: number, start: number): number {
  while (at > start && isBlank(bytes[at - 1])) at--;
  return at;
}

export function skipDigits(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && isDigit(bytes[at])) at++;
  return at;
}

export function skipDigitsBack(bytes: Uint8Array, at: number, start: number): number {
  while (at > start && isDigit(bytes[at - 1])) at--;
  return at;
}

export function skipHexDigits(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && isHexDigit(bytes[at])) at++;
  return at;
}

/** To the next blank. */
export function skipWord(bytes: Uint8Array, at: number, end: number): number {
  while (at < end && bytes[at] > 32) at++;
  return at;
}

export function hasAt(bytes: Uint8Array, at: number, end: number, literal: Uint8Array): boolean {
  const { length } = literal;
  if (at + length > end) return false;
  for (let index = 0; index < length; index++) {
    if (bytes[at + index] !== literal[index]) return false;
  }
  return true;
}

/** Where `literal` first occurs, or -1. */
export function find(bytes: Uint8Array, at: number, end: number, literal: Uint8Array): number {
  for (; at + literal.length <= end; at++) if (hasAt(bytes, at, end, literal)) return at;
  return -1;
}

/** The value of bytes that are known to be digits. */
export function decimal(bytes: Uint8Array, start: number, end: number): number {
  let value = 0;
  for (let at = start; at < end; at++) value = value * 10 + (bytes[at] - 48);
  return value;
}
