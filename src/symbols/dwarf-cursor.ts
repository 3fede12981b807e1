import { addressOfHalves } from '../trace/stacks';

const PC_RELATIVE = 0x10;

/** Reads DWARF's little-endian numbers. Reading past the end throws a RangeError. */
export class DwarfCursor {
  at = 0;

  /** `address` is where the view's first byte is mapped. */
  constructor(
    readonly view: DataView,
    private readonly address: number,
  ) {}

  u8(): number {
    return this.view.getUint8(this.at++);
  }

  u16(): number {
    return this.view.getUint16((this.at += 2) - 2, true);
  }

  u32(): number {
    return this.view.getUint32((this.at += 4) - 4, true);
  }

  leb(isSigned = false): number {
    let [value, scale, byte] = [0, 1, 0x80];
    for (; byte & 0x80; scale *= 128) {
      if (scale > 2 ** 64) throw new RangeError('A number is too long.');
      byte = this.u8();
      value += (byte & 0x7f) * scale;
    }
    return isSigned && byte & 0x40 ? value - scale : value;
  }

  text(): string {
    let text = '';
    for (let byte; (byte = this.u8()) !== 0;) {
      if (text.length > 16) throw new RangeError('An augmentation is too long.');
      text += String.fromCharCode(byte);
    }
    return text;
  }

  /** In one of the `DW_EH_PE_` encodings. */
  pointer(encoding: number): number {
    const base = (encoding & 0x70) === PC_RELATIVE ? this.address + this.at : 0;
    const isSigned = (encoding & 8) !== 0;
    const form = encoding & 7;
    if (form === 1) return base + this.leb(isSigned);
    if (form === 2) return base + (isSigned ? (this.u16() << 16) >> 16 : this.u16());
    const low = this.u32();
    return base + (form === 3 ? (isSigned ? low | 0 : low) : addressOfHalves(this.u32(), low));
  }
}
