import { viewOf } from '../magic';
import { ABSENT, type IntegerType, type Label, type WideEncoding } from './declarations';
import type { Field } from './field';

const MAX_ELEMENTS_SHOWN = 256;
/** Nested arrays multiply, so their text is bounded too. */
const MAX_ARRAY_CHARS = 8192;
const PREFIX = { 2: '0b', 8: '0', 16: '0x' };
const utf8 = new TextDecoder();

/** TextDecoder knows no UTF-32. */
function wideText(bytes: Uint8Array, encoding: WideEncoding): string {
  if (encoding.startsWith('utf-16')) return new TextDecoder(encoding).decode(bytes);
  const view = viewOf(bytes);
  return Array.from({ length: bytes.length >> 2 }, (_, index) => {
    const point = view.getUint32(4 * index, encoding === 'utf-32le');
    return point <= 0x10ffff ? String.fromCodePoint(point) : '\ufffd';
  }).join('');
}

function halfFloat(bits: number): number {
  const [exponent, fraction] = [(bits >> 10) & 31, (bits & 1023) / 1024];
  const special = fraction === 0 ? Infinity : NaN;
  const finite = exponent === 0 ? fraction * 2 ** -14 : (1 + fraction) * 2 ** (exponent - 15);
  return (bits >> 15 ? -1 : 1) * (exponent === 31 ? special : finite);
}

function flagsText(bits: bigint, flags: Label[]): string {
  const isSet = ({ from, to }: Label) =>
    Array.from(bits.toString(2))
      .toReversed()
      .some((digit, at) => digit === '1' && at >= from && at <= to);
  return [...new Set(flags.filter(isSet).map(({ name }) => name))].join('|');
}

function floatText(field: Field): string {
  if (field.bits === 16) return String(Number(halfFloat(field.low()).toPrecision(5)));
  if (field.bits !== 32 && field.bits !== 64) return `(${field.bits}-bit float)`;
  const view = new DataView(new ArrayBuffer(8));
  view.setBigUint64(0, field.bigValue());
  return String(field.bits === 32 ? Number(view.getFloat32(4).toPrecision(7)) : view.getFloat64(0));
}

function integerText(field: Field, type: IntegerType): string {
  if (type.isFloat) return floatText(field);
  const bits = field.bigValue();
  const value = type.signed ? BigInt.asIntN(type.size, bits) : bits;
  const digits = type.radix === 10 ? String(value) : PREFIX[type.radix] + bits.toString(type.radix);
  // LTTng's labels for prev_state name the wrong bits from Linux 4.14 on.
  const labels = field.name === 'prev_state' ? undefined : type.labels;
  const label = labels?.find(({ from, to }) => value >= from && value <= to);
  const name = type.flags ? flagsText(bits, type.flags) : label?.name;
  return name ? `${name} (${digits})` : digits;
}

/** Walks to each element of an array that was walked, in turn. */
export function* elementsOf(array: Field): Generator<Field> {
  const [element] = array.children;
  const length = Math.min(array.length(), MAX_ELEMENTS_SHOWN);
  for (let index = 0, next = array.position; index < length; index++) {
    array.cursor.bit = next;
    element.walk();
    next = array.cursor.bit;
    yield element;
  }
}

function arrayText(array: Field): string {
  let text = '';
  let shown = 0;
  for (const element of elementsOf(array)) {
    text += (shown++ > 0 ? ', ' : '') + fieldText(element);
    if (text.length > MAX_ARRAY_CHARS) break;
  }
  return `[${text}${shown < array.length() ? ', …' : ''}]`;
}

/** The value of a field that was walked. */
export function fieldText(field: Field): string {
  const { type } = field;
  if (field.isText) {
    const bytes = field.cursor.bytes.subarray(field.position >>> 3, field.textEnd());
    const text = field.encoding ? wideText(bytes, field.encoding) : utf8.decode(bytes);
    return text.split('\0', 1)[0];
  }
  if (type === ABSENT) return '(none)';
  if (type.kind === 'integer') return integerText(field, type);
  if (type.kind === 'array') return arrayText(field);
  if (type.kind === 'variant') return fieldText(field.chosen());
  return `{${field.children.map((member) => `${member.name}=${fieldText(member)}`).join(', ')}}`;
}
