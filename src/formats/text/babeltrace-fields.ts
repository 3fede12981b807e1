import { bytesOf, Char, hasAt, skipBlanks, skipBlanksBack, skipWord, textOf } from './scan';
import { findByte, type Text } from './words';

const ASSIGNS = bytesOf(' = ');
const ESCAPES: Record<string, string> = {
  a: '\x07',
  b: '\b',
  e: '\x1b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

/** Where the value at `at` ends: at a comma or closing brace outside its own quotes and brackets. */
function valueEnd(bytes: Uint8Array, at: number, end: number): number {
  for (let depth = 0; at < end; at++) {
    const byte = bytes[at];
    if (byte === Char.Quote) {
      for (at++; at < end && bytes[at] !== Char.Quote; at++) if (bytes[at] === Char.Backslash) at++;
    } else if (byte === Char.OpenBrace || byte === Char.OpenBracket || byte === Char.OpenParen) {
      depth++;
    } else if (byte === Char.CloseBrace || byte === Char.CloseBracket || byte === Char.CloseParen) {
      if (depth-- === 0) return at;
    } else if (byte === Char.Comma && depth === 0) return at;
  }
  return end;
}

/** Past the `event.fields = ` that `--names=scope` puts before a group. */
function skipScope(bytes: Uint8Array, at: number, end: number): number {
  if (bytes[at] === Char.OpenBrace) return at;
  const scopeEnd = skipWord(bytes, at, end);
  return hasAt(bytes, scopeEnd, end, ASSIGNS) ? scopeEnd + ASSIGNS.length : at;
}

/** A name starts with a letter or `_`. `--names` can leave it out, and no value starts so. */
const startsValue = (byte: number) =>
  byte < Char.Colon || byte === Char.OpenBracket || byte === Char.OpenBrace;

/** Where the fields of `{ a = 1 }, { b = "x", c = 2 }` lie. One object is filled again for each line. */
export class BabeltraceFields {
  count = 0;
  /** The first field of the last group. Those before it are context. */
  payload = 0;
  /** How many fields the first group has. */
  packetFields = 0;
  bytes: Uint8Array = new Uint8Array(0);
  readonly nameStarts: number[] = [];
  readonly valueStarts: number[] = [];
  readonly valueEnds: number[] = [];

  /** False unless every group is whole. */
  split(text: Text, at: number, end: number): boolean {
    const { bytes } = text;
    this.bytes = bytes;
    this.count = 0;
    while ((at = skipScope(bytes, at, end)) < end && bytes[at] === Char.OpenBrace) {
      this.payload = this.count;
      at = this.splitGroup(text, at + 1, end);
      if (this.payload === 0) this.packetFields = this.count;
      if (at < 0 || at === end) return at === end;
      at = skipBlanks(bytes, at + 1, end);
    }
    return false;
  }

  /** The index of a field among those from `first` up to `limit`, or -1. */
  indexOf(name: Uint8Array, first: number, limit: number): number {
    for (let index = first; index < limit; index++) {
      const start = this.nameStarts[index];
      const end = this.valueStarts[index] - ASSIGNS.length;
      if (end - start === name.length && hasAt(this.bytes, start, end, name)) return index;
    }
    return -1;
  }

  isNamed(index: number): boolean {
    return this.nameStarts[index] < this.valueStarts[index];
  }

  /** A field with no name goes by its position. */
  name(index: number): string {
    if (!this.isNamed(index)) return String(index);
    return textOf(this.bytes, this.nameStarts[index], this.valueStarts[index] - ASSIGNS.length);
  }

  /** A string comes without its quotes and escapes. */
  value(index: number): string {
    const text = textOf(this.bytes, this.valueStarts[index], this.valueEnds[index]);
    if (!text.startsWith('"')) return text;
    return text
      .slice(1, -1)
      .replace(/\\(?:x([\da-f]{2})|(.))/g, (_, hex: string | undefined, letter: string) =>
        hex ? String.fromCharCode(parseInt(hex, 16)) : (ESCAPES[letter] ?? letter),
      );
  }

  /** Returns the offset after the closing brace, or -1. */
  private splitGroup(text: Text, at: number, end: number): number {
    const { bytes } = this;
    for (at = skipBlanks(bytes, at, end); at < end; at = skipBlanks(bytes, at, end)) {
      if (bytes[at] === Char.CloseBrace) return at + 1;
      let value = at;
      if (!startsValue(bytes[at])) {
        const assigns = findByte(text, at + 1, end, Char.Equals) - 1;
        if (!hasAt(bytes, assigns, end, ASSIGNS)) break;
        value = assigns + ASSIGNS.length;
      }
      const index = this.count++;
      this.nameStarts[index] = at;
      this.valueStarts[index] = value;
      at = valueEnd(bytes, value, end);
      if (at === this.nameStarts[index]) break;
      this.valueEnds[index] = skipBlanksBack(bytes, at, value);
      if (at < end && bytes[at] === Char.Comma) at++;
    }
    return -1;
  }
}
