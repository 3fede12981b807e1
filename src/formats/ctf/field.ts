import { Undecodable, WORD, type BitCursor } from './bit-cursor';
import type { FieldType, IntegerType, WideEncoding } from './declarations';

export const VARIABLE = -1;

export const alignUp = (bit: number, align: number) => bit + (-bit & (align - 1));

/** Gives a sequence's length or a variant's tag. */
export interface Control {
  value(): number;
}

/**
 * A declaration bound to a cursor. Walking an event only notes where each field lies, and a
 * structure of fixed size is passed in one step; values are read afterwards, and only if wanted.
 */
export class Field {
  align = 1;
  /** The size, or VARIABLE. */
  bits = VARIABLE;
  /** A structure's members, a variant's options, or an array's element. */
  children: Field[] = [];
  control: Control | undefined = undefined;
  choices: { from: number; to: number; option: Field }[] = [];
  littleEndian = true;
  /** The field that is walked in this one's stead, and how far into it this one lies. */
  anchor: Field = this;
  offset = 0;
  walkedAt = 0;
  private readonly kind: FieldType['kind'];
  readonly integer: IntegerType | undefined;
  readonly encoding: WideEncoding | undefined;

  constructor(
    /** As declared, with the underscore that LTTng puts first. */
    readonly declaredName: string,
    readonly name: string,
    readonly type: FieldType,
    readonly cursor: BitCursor,
  ) {
    this.kind = type.kind;
    this.integer = type.kind === 'integer' ? type : undefined;
    this.encoding = 'encoding' in type ? type.encoding : undefined;
  }

  /** How many bits the value that was walked has. */
  get valueBits(): number {
    return this.bits;
  }

  /** Of a text's code units. */
  get unitBytes(): number {
    if (this.encoding === undefined) return 1;
    return this.encoding.startsWith('utf-16') ? 2 : 4;
  }

  get position(): number {
    return this.anchor.walkedAt + this.offset;
  }

  get isText(): boolean {
    if (this.kind !== 'array') return this.kind === 'string';
    const [element] = this.children;
    return element.integer?.isCharacter === true && element.align === 8;
  }

  member(name: string): Field | undefined {
    return this.children.find((child) => child.name === name);
  }

  /** Moves the cursor past this field. */
  walk(): void {
    const { cursor } = this;
    this.walkedAt = cursor.bit = alignUp(cursor.bit, this.align);
    if (this.bits !== VARIABLE) cursor.bit += this.bits;
    else if (this.kind === 'struct') for (const member of this.children) member.walk();
    else if (this.kind === 'variant') this.chosen().walk();
    else if (this.kind === 'array') this.walkElements();
    else cursor.bit = 8 * (this.stringEnd() + this.unitBytes);
    if (cursor.bit > cursor.end) throw new Undecodable();
  }

  private walkElements(): void {
    const { cursor } = this;
    const [element] = this.children;
    const length = this.length();
    if (element.bits !== VARIABLE) {
      cursor.bit += arrayBits(element, length);
      return;
    }
    for (let index = 0, before = -1; index < length && cursor.bit !== before; index++) {
      before = cursor.bit;
      element.walk();
    }
  }

  private stringEnd(): number {
    const { bytes } = this.cursor;
    let at = this.position >>> 3;
    if (this.encoding === undefined) while (at < bytes.length && bytes[at] !== 0) at++;
    else while (bytes.subarray(at, at + this.unitBytes).some(Boolean)) at += this.unitBytes;
    return at;
  }

  /** Where a text field's bytes end at the latest. */
  textEnd(): number {
    return this.kind === 'string' ? this.stringEnd() : (this.position >>> 3) + this.length();
  }

  length(): number {
    const length = this.control ? this.control.value() : (this.type as { length: number }).length;
    if (length < 0) throw new Undecodable();
    return length;
  }

  chosen(): Field {
    const tag = this.control!.value();
    for (const { from, to, option } of this.choices) if (tag >= from && tag <= to) return option;
    throw new Undecodable();
  }

  /** An integer's low 32 bits, unsigned and not sign-extended. */
  low(): number {
    const { bits, littleEndian } = this;
    const skipped = littleEndian || bits <= 32 ? 0 : bits - 32;
    return this.cursor.unsigned(this.position + skipped, Math.min(bits, 32), littleEndian);
  }

  high(): number {
    const { bits, littleEndian } = this;
    if (bits <= 32) return 0;
    return this.cursor.unsigned(this.position + (littleEndian ? 32 : 0), bits - 32, littleEndian);
  }

  /** Exact up to 2^53. */
  value(): number {
    const { bits } = this;
    const { signed } = this.integer!;
    const low = this.low();
    if (bits <= 32) return signed ? (low << (32 - bits)) >> (32 - bits) : low;
    const high = this.high();
    return (signed ? (high << (64 - bits)) >> (64 - bits) : high) * WORD + low;
  }

  /** All the bits, unsigned. */
  bigValue(): bigint {
    return (BigInt(this.high()) << 32n) | BigInt(this.low());
  }
}

export function arrayBits(element: Field, length: number): number {
  return length === 0 ? 0 : (length - 1) * alignUp(element.bits, element.align) + element.bits;
}
