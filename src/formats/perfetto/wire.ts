import { viewOf } from '../magic';

const VARINT = 0;
const FIXED_64 = 1;
export const BYTES = 2;
const FIXED_32 = 5;
const WORD = 2 ** 32;
const MAX_VARINT_BYTES = 10;
/** A field's tag and its length. */
export const MAX_HEADER_BYTES = 2 * MAX_VARINT_BYTES;
const utf8 = new TextDecoder();

export class Malformed extends Error {}

/**
 * Steps through the fields of a protobuf message. Numbers come as two halves: pbf rounds them
 * above 2^53, where kernel addresses lie.
 */
export class Wire {
  field = 0;
  type = 0;
  /** The number, or the length of a BYTES field. */
  low = 0;
  high = 0;
  /** Where a BYTES field begins. It ends at `position`. */
  start = 0;

  constructor(
    public bytes: Uint8Array,
    public position = 0,
    public end = bytes.length,
  ) {}

  /** Moves to the next field, if there is one. */
  next(): boolean {
    if (this.position >= this.end) return false;
    this.nextHeader();
    if (this.position > this.end) throw new Malformed();
    return true;
  }

  /** Like `next`, but the field's bytes may lie past the end. */
  nextHeader(): void {
    this.varint();
    this.field = this.low >>> 3;
    this.type = this.low & 7;
    if (this.field === 0 || this.high !== 0) throw new Malformed();
    if (this.type === VARINT) this.varint();
    else if (this.type === BYTES) {
      this.varint();
      if (this.high !== 0) throw new Malformed();
      this.start = this.position;
      this.position += this.low;
    } else if (this.type === FIXED_64 || this.type === FIXED_32) this.fixed();
    else throw new Malformed();
  }

  varint(): void {
    const { bytes, end } = this;
    let at = this.position;
    let low = 0;
    let high = 0;
    for (let shift = 0, byte = 0x80; byte >= 0x80; shift += 7) {
      if (at >= end || shift === 7 * MAX_VARINT_BYTES) throw new Malformed();
      byte = bytes[at++];
      const bits = byte & 0x7f;
      if (shift < 32) low |= bits << shift;
      if (shift >= 28) high |= shift === 28 ? bits >>> 4 : bits << (shift - 32);
    }
    this.position = at;
    this.low = low >>> 0;
    this.high = high >>> 0;
  }

  private fixed(): void {
    const at = this.position;
    this.position += this.type === FIXED_64 ? 8 : 4;
    if (this.position > this.end) throw new Malformed();
    const view = viewOf(this.bytes);
    this.low = view.getUint32(at, true);
    this.high = this.type === FIXED_64 ? view.getUint32(at + 4, true) : 0;
  }

  /** Signed, and exact up to 2^53. */
  get number(): number {
    return (this.high | 0) * WORD + this.low;
  }

  get bigint(): bigint {
    return (BigInt(this.high) << 32n) | BigInt(this.low);
  }

  /** The current field's bytes; none if it is a number. */
  get content(): Uint8Array {
    return this.bytes.subarray(this.type === BYTES ? this.start : this.position, this.position);
  }

  get text(): string {
    return utf8.decode(this.content);
  }

  /** The current field as a message, with the same positions. */
  message(): Wire {
    return new Wire(this.bytes, this.type === BYTES ? this.start : this.position, this.position);
  }

  /** Points this at a message, to spare an object for each event. */
  open(bytes: Uint8Array, start: number, end: number): this {
    this.bytes = bytes;
    this.position = start;
    this.end = end;
    return this;
  }

  /** Moves to the next field with this number. */
  find(field: number): boolean {
    while (this.next()) if (this.field === field) return true;
    return false;
  }
}

/** A message's numbers and texts by field number, for those that are not on a hot path. Of a repeated field, the last. */
export function fieldsOf(bytes: Uint8Array | undefined): Map<number, Wire> {
  const fields = new Map<number, Wire>();
  for (const wire = new Wire(bytes ?? new Uint8Array(0)); wire.next();)
    fields.set(wire.field, Object.assign(new Wire(wire.bytes), wire));
  return fields;
}

/** The values of a repeated field, packed or not. */
export function numbersOf(bytes: Uint8Array | undefined, field: number): number[] {
  const numbers: number[] = [];
  for (const wire = new Wire(bytes ?? new Uint8Array(0)); wire.find(field);) {
    if (wire.type !== BYTES) numbers.push(wire.number);
    for (const packed = wire.message(); packed.position < packed.end; numbers.push(packed.number))
      packed.varint();
  }
  return numbers;
}

/** Whether `read` came through without meeting malformed data. */
export function isWellFormed(read: () => void): boolean {
  try {
    read();
    return true;
  } catch (error) {
    if (error instanceof Malformed) return false;
    throw error;
  }
}
