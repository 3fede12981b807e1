import type { Field } from '../../trace/event-type';
import { hex, textOf } from './cursor';
import type { EventFormat, FieldFormat } from './event-format';
import { CONVERSION, formatPrintk, unsignedAt } from './printk';
import type { TracingData } from './tracing-data';

export type SymbolLookup = (address: bigint) => string | undefined;

const INTEGER_SIZES = [1, 2, 4, 8];
const ADDRESS_NAME = /(^|_)(ip|u?addr2?|address|caller|call_site|func)$/;
const MAX_PRINT_FORMAT = 1 << 16;
const ELEMENT_SIZES: [RegExp, number][] = [
  [/64|long long/, 8],
  [/32|\bint$|pid_t/, 4],
  [/16|short/, 2],
];

/** The format string and the arguments of a `print fmt`. */
function splitArguments(printFormat: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [token] of printFormat.matchAll(/"(?:[^"\\]|\\.)*"?|[^"(){},]+|./gs)) {
    if (token === '(' || token === '{') depth++;
    if (token === ')' || token === '}') depth--;
    if (token === ',' && depth === 0) parts.push('');
    else parts[parts.length - 1] += token;
  }
  return parts;
}

/** The conversion (`x`, `pS`) that the kernel itself prints each field with. */
function conversionsOf(printFormat: string): Map<string, string> {
  const [text, ...args] = splitArguments(printFormat.slice(0, MAX_PRINT_FORMAT));
  const conversions = new Map<string, string>();
  let next = 0;
  for (const [, , width, precision, , conversion] of text.matchAll(CONVERSION)) {
    if (conversion === '%') continue;
    next += Number(width === '*') + Number(precision === '*');
    const name = /REC->(\w+)[\s)]*$/.exec(args[next++] ?? '')?.[1];
    if (name !== undefined) conversions.set(name, conversion);
  }
  return conversions;
}

export const hexBytes = (bytes: Uint8Array): string =>
  Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ');

/** Turns the records of one event type into text, field by field. */
export class FieldDecoder {
  private readonly conversions: Map<string, string>;

  constructor(
    private readonly format: EventFormat,
    private readonly tracing: TracingData,
    private readonly symbolOf: SymbolLookup = () => undefined,
  ) {
    this.conversions = conversionsOf(format.printFormat);
  }

  decode(record: Uint8Array): Field[] {
    const message = this.format.name === 'bprint' ? this.printkMessage(record) : undefined;
    return this.format.fields
      .filter(({ name }) => !name.startsWith('common_') && !(message && name === 'fmt'))
      .map((field) => ({
        name: field.name,
        value: message && field.name === 'buf' ? message : this.valueOf(field, record),
      }));
  }

  /** Whether `decode` can show the text, which is in lower case, although the record's bytes lack it. */
  canCompose(text: string): boolean {
    const shown = this.format.fields.filter(({ name }) => !name.startsWith('common_'));
    return (
      this.format.name === 'bprint' ||
      shown.some((field) => field.name.toLowerCase().includes(text) || this.canPrint(field, text))
    );
  }

  private canPrint(
    { name, type, size, signed, isText, isArray }: FieldFormat,
    text: string,
  ): boolean {
    if (isText) return false;
    const conversion = this.conversions.get(name) ?? '';
    if (/char ?\*$/.test(type) || /^p[SsFf]/.test(conversion)) return true;
    const isHex = ADDRESS_NAME.test(name) || /^[pxX]/.test(conversion);
    const isDecimal =
      !isArray && INTEGER_SIZES.includes(size) && !type.includes('*') && (signed || !isHex);
    return (isDecimal ? /^-?\d*$/ : /^[-\da-fx,[\]]+$/).test(text);
  }

  private printkMessage(record: Uint8Array): string | undefined {
    const { little, longBytes, strings } = this.tracing;
    const [fmt, buf] = ['fmt', 'buf'].map((name) =>
      this.format.fields.find((f) => f.name === name),
    );
    if (!fmt || !buf || fmt.offset + longBytes > record.length) return undefined;
    const format = strings.get(unsignedAt(record, fmt.offset, longBytes, little));
    const context = { little, longBytes, symbolOf: this.symbolOf };
    return format && formatPrintk(format, record.subarray(buf.offset), context).replace(/\n$/, '');
  }

  private bytesOf({ offset, size, storage }: FieldFormat, record: Uint8Array): Uint8Array {
    if (storage === 'inline') return record.subarray(offset, size > 0 ? offset + size : undefined);
    if (offset + 4 > record.length) return record.subarray(0, 0);
    const location = Number(unsignedAt(record, offset, 4, this.tracing.little));
    const start = (location & 0xffff) + (storage === '__rel_loc' ? offset + 4 : 0);
    return record.subarray(start, start + (location >>> 16));
  }

  private valueOf(field: FieldFormat, record: Uint8Array): string {
    const bytes = this.bytesOf(field, record);
    if (field.isText) return textOf(bytes).replace(/\n$/, '');
    const size = field.isArray ? this.elementSize(field) : field.size;
    if (!INTEGER_SIZES.includes(size) || bytes.length < size) return hexBytes(bytes);
    if (!field.isArray) return this.integer(field, bytes, 0, size);
    if (size === 1) return hexBytes(bytes);
    const length = Math.floor(bytes.length / size);
    const elements = Array.from({ length }, (_, i) => this.integer(field, bytes, i * size, size));
    return `[${elements.join(', ')}]`;
  }

  private elementSize({ type, size, length, storage }: FieldFormat): number {
    if (storage === 'inline' && size > 0 && length > 0) return size / length;
    if (/\*|(?<!long )long( int)?$|cpumask/.test(type)) return this.tracing.longBytes;
    return ELEMENT_SIZES.find(([pattern]) => pattern.test(type))?.[1] ?? 1;
  }

  private integer(field: FieldFormat, bytes: Uint8Array, at: number, size: number): string {
    const { little, longBytes, strings } = this.tracing;
    const { name, type, signed } = field;
    const value = unsignedAt(bytes, at, size, little);
    if (/char ?\*$/.test(type)) return strings.get(value)?.replace(/\n$/, '') ?? hex(value);
    const conversion = this.conversions.get(name) ?? '';
    const symbol = /^p[SsFf]/.test(conversion) ? this.symbolOf(value) : undefined;
    if (symbol) return `${hex(value)} (${symbol})`;
    if (type.includes('*')) return hex(value);
    if (signed) return BigInt.asIntN(8 * size, value).toString();
    const isAddress = size >= longBytes && ADDRESS_NAME.test(name);
    return isAddress || /^[pxX]/.test(conversion) ? hex(value) : value.toString();
  }
}
