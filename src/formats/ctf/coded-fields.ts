/** CTF 2's rarer integers. They take the slow way, through a BigInt, so that the usual ones need not ask. */
import { Undecodable } from './bit-cursor';
import { alignUp, Field } from './field';

/** 64 bits take this many bytes of seven. */
const MAX_LEB128_BYTES = 10;

abstract class CodedField extends Field {
  /** Signed if the type is. */
  protected abstract decode(): bigint;

  override low(): number {
    return Number(BigInt.asUintN(32, this.bigValue()));
  }

  override high(): number {
    return Number(this.bigValue() >> 32n);
  }

  override value(): number {
    return Number(this.decode());
  }

  override bigValue(): bigint {
    return BigInt.asUintN(this.integer!.size, this.decode());
  }

  protected withSign(bits: bigint, count: number): bigint {
    return this.integer!.signed ? BigInt.asIntN(count, bits) : bits;
  }
}

export class Leb128Field extends CodedField {
  private byteCount = 0;

  override get valueBits(): number {
    return Math.min(7 * this.byteCount, 64);
  }

  override walk(): void {
    const { cursor } = this;
    this.walkedAt = alignUp(cursor.bit, 8);
    const first = this.walkedAt >>> 3;
    let last = first;
    while (cursor.bytes[last] >= 0x80) last++;
    this.byteCount = last - first + 1;
    cursor.bit = 8 * (last + 1);
    if (cursor.bit > cursor.end) throw new Undecodable();
  }

  protected decode(): bigint {
    const first = this.position >>> 3;
    const bytes = this.cursor.bytes.subarray(
      first,
      first + Math.min(this.byteCount, MAX_LEB128_BYTES),
    );
    const bits = bytes.reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 0x7f), 0n);
    return this.withSign(bits, 7 * bytes.length);
  }
}

/** Its bit order is the opposite of what its byte order implies. */
export class ReversedField extends CodedField {
  protected decode(): bigint {
    const { bits, cursor, littleEndian, position } = this;
    let value = 0n;
    for (let index = 0; index < Math.min(bits, 64); index++) {
      const bit = BigInt(cursor.unsigned(position + index, 1, littleEndian));
      value |= bit << BigInt(littleEndian ? bits - 1 - index : index);
    }
    return this.withSign(value, bits);
  }
}
