import type { IntegerType } from './declarations';
import type { Field } from './field';

const MAX_ELEMENTS_SHOWN = 256;
/** Nested arrays multiply, so their text is bounded too. */
const MAX_ARRAY_CHARS = 8192;
const PREFIX = { 8: '0', 16: '0x' };
const utf8 = new TextDecoder();

function floatText(field: Field): string {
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
  return label ? `${label.name} (${digits})` : digits;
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
    return utf8.decode(bytes).split('\0', 1)[0];
  }
  if (type.kind === 'integer') return integerText(field, type);
  if (type.kind === 'array') return arrayText(field);
  if (type.kind === 'variant') return fieldText(field.chosen());
  return `{${field.children.map((member) => `${member.name}=${fieldText(member)}`).join(', ')}}`;
}
