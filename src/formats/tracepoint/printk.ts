import { viewOf } from '../magic';
import { textOf } from './cursor';

/** Groups: flags, width, precision, length, conversion (with the kernel's letters after `p`). */
export const CONVERSION =
  /%([-+ #0]{0,5})(\*|\d{0,3})(?:\.(\*|\d{0,3}))?(hh|ll|[hlLzZt])?(p[A-Za-z\d]*|[%cdiosuxX])/g;

const MAX_WIDTH = 999;
const RADIX: Record<string, number> = { o: 8, x: 16, X: 16 };
/** Other `%p` extensions are formatted when the event is written, and stored as text. */
const STORED_AS_POINTER = /^p([SsFfxKe]|$)/;

export interface PrintkContext {
  little: boolean;
  longBytes: number;
  symbolOf: (address: bigint) => string | undefined;
}

/** The arguments of a `trace_printk`, as the kernel's vbin_printf packed them. */
class PackedArguments {
  private at = 0;

  constructor(
    private readonly bytes: Uint8Array,
    private readonly little: boolean,
  ) {}

  /** Undefined past the end. */
  integer(size: number): bigint | undefined {
    const alignment = Math.min(size, 4);
    const start = Math.ceil(this.at / alignment) * alignment;
    this.at = start + size;
    return this.at > this.bytes.length
      ? undefined
      : unsignedAt(this.bytes, start, size, this.little);
  }

  text(): string {
    const rest = this.bytes.subarray(this.at);
    this.at += rest.indexOf(0) + 1;
    return textOf(rest);
  }
}

/** An integer of 1, 2, 4 or 8 bytes. */
export function unsignedAt(bytes: Uint8Array, at: number, size: number, little: boolean): bigint {
  const view = viewOf(bytes);
  if (size === 8) return view.getBigUint64(at, little);
  if (size === 4) return BigInt(view.getUint32(at, little));
  return BigInt(size === 2 ? view.getUint16(at, little) : bytes[at]);
}

function padded(prefix: string, body: string, flags: string, width: number): string {
  if (flags.includes('-') || width < 0) return (prefix + body).padEnd(Math.abs(width));
  if (flags.includes('0')) return prefix + body.padStart(width - prefix.length, '0');
  return (prefix + body).padStart(width);
}

function numberParts(value: bigint, conversion: string, flags: string): [string, string] {
  const digits = (value < 0n ? -value : value).toString(RADIX[conversion] ?? 10);
  const sign = value < 0n ? '-' : (/[+ ]/.exec(flags)?.[0] ?? '');
  if (conversion === 'd' || conversion === 'i') return [sign, digits];
  const prefix =
    flags.includes('#') && conversion in RADIX ? `0${conversion.replace('o', '')}` : '';
  return [prefix, conversion === 'X' ? digits.toUpperCase() : digits];
}

/** The message of a `bprint` event. An argument that the record lacks prints as "?". */
export function formatPrintk(format: string, packed: Uint8Array, context: PrintkContext): string {
  const { little, longBytes, symbolOf } = context;
  const args = new PackedArguments(packed, little);
  const sizes: Record<string, number> = { hh: 1, h: 2, ll: 8, L: 8 };
  const amount = (text: string) => {
    const value = text === '*' ? Number(BigInt.asIntN(32, args.integer(4) ?? 0n)) : Number(text);
    return Math.max(-MAX_WIDTH, Math.min(value, MAX_WIDTH));
  };
  const convert = (conversion: string, flags: string, length?: string, precision?: number) => {
    if (conversion === 's') return ['', args.text().slice(0, precision)];
    if (conversion === 'c') return ['', String.fromCharCode(Number(args.integer(1) ?? 63n))];
    const isPointer = conversion.startsWith('p');
    if (isPointer && !STORED_AS_POINTER.test(conversion)) return ['', args.text()];
    const size = isPointer ? longBytes : length ? (sizes[length] ?? longBytes) : 4;
    const value = args.integer(size);
    if (value === undefined) return ['', '?'];
    if (isPointer) {
      const symbol = /^p[SsFf]/.test(conversion) ? symbolOf(value) : undefined;
      if (symbol === undefined) return ['0x', value.toString(16)];
      return ['', /^p[sf]/.test(conversion) ? symbol.split('+')[0] : symbol];
    }
    const isSigned = conversion === 'd' || conversion === 'i';
    const number = isSigned ? BigInt.asIntN(8 * size, value) : value;
    const [prefix, digits] = numberParts(number, conversion, flags);
    return [prefix, digits.padStart(precision ?? 0, '0')];
  };
  return format.replace(CONVERSION, (_, ...groups: (string | undefined)[]) => {
    const [flags = '', widthText = '', precisionText, length, conversion = ''] = groups;
    if (conversion === '%') return '%';
    const width = amount(widthText);
    const precision = precisionText === undefined ? undefined : amount(precisionText);
    const [prefix, body] = convert(conversion, flags, length, precision);
    return padded(prefix, body, flags, width);
  });
}
