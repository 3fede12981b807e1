/** CTF 2's field classes (CTF2-SPEC-2.0, section 5.3), as the declarations that CTF 1.8 has too. */
import * as v from 'valibot';
import { InputError } from '../../base/input-error';
import {
  ABSENT,
  MAX_TYPE_DEPTH,
  type FieldType,
  type IntegerType,
  type Label,
} from './declarations';
import { MAX_ALIGN_BITS } from './tsdl';

/** The name that CTF 1.8 has for each origin. */
const SCOPES = {
  'packet-header': 'trace.packet.header',
  'packet-context': 'stream.packet.context',
  'event-record-header': 'stream.event.header',
  'event-record-common-context': 'stream.event.context',
  'event-record-specific-context': 'event.context',
  'event-record-payload': 'event.fields',
} as const;

export const count = v.pipe(v.number(), v.integer(), v.minValue(0));
const alignment = v.optional(
  v.pipe(
    count,
    v.maxValue(MAX_ALIGN_BITS),
    v.check((bits) => Number.isInteger(Math.log2(bits))),
  ),
  1,
);
const ranges = v.array(v.tuple([v.number(), v.number()]));
const namedRanges = v.optional(v.record(v.string(), ranges));
const location = v.pipe(
  v.object({
    origin: v.optional(v.picklist(Object.keys(SCOPES) as (keyof typeof SCOPES)[])),
    path: v.array(v.nullable(v.string())),
  }),
  v.transform(({ origin, path }) => ({ scope: origin && SCOPES[origin], path })),
);

const ANY = v.object({
  type: v.string(),
  encoding: v.optional(v.picklist(['utf-8', 'utf-16be', 'utf-16le', 'utf-32be', 'utf-32le'])),
  'minimum-alignment': alignment,
  'element-field-class': v.optional(v.unknown()),
});
const INTEGER = v.object({
  'preferred-display-base': v.optional(v.picklist([2, 8, 10, 16])),
  mappings: namedRanges,
  flags: namedRanges,
  roles: v.optional(v.array(v.string()), []),
});
const FIXED = v.object({
  length: v.pipe(count, v.minValue(1)),
  'byte-order': v.picklist(['little-endian', 'big-endian']),
  'bit-order': v.optional(v.picklist(['first-to-last', 'last-to-first'])),
  alignment,
});
const STATIC = v.object({ length: count });
const DYNAMIC = v.object({ 'length-field-location': location });
const STRUCTURE = v.object({
  'member-classes': v.optional(
    v.array(v.object({ name: v.string(), 'field-class': v.unknown() })),
    [],
  ),
});
const OPTIONAL = v.object({
  'field-class': v.unknown(),
  'selector-field-location': location,
  'selector-field-ranges': v.optional(ranges, [[1, Infinity]]),
});
const VARIANT = v.object({
  'selector-field-location': location,
  options: v.array(v.object({ 'field-class': v.unknown(), 'selector-field-ranges': ranges })),
});

const BYTE: IntegerType = {
  kind: 'integer',
  size: 8,
  align: 8,
  signed: false,
  littleEndian: true,
  radix: 16,
  isCharacter: false,
  isFloat: false,
};
const CHARACTER: IntegerType = { ...BYTE, isCharacter: true };
const TRUTH: Label[] = [
  { name: 'false', from: 0, to: 0 },
  { name: 'true', from: 1, to: Infinity },
];

/** An InputError from here is a clause. */
export function parse<Schema extends v.GenericSchema>(schema: Schema, json: unknown) {
  const result = v.safeParse(schema, json, { abortEarly: true });
  if (result.success) return result.output;
  const path = v.getDotPath(result.issues[0]);
  throw new InputError(
    path ? `"${path.slice(0, 80)}" is missing or invalid` : 'an object is missing',
  );
}

const labelsOf = (named: v.InferOutput<typeof namedRanges>): Label[] | undefined =>
  named &&
  Object.entries(named).flatMap(([name, list]) => list.map(([from, to]) => ({ name, from, to })));

function integerOf(type: string, json: unknown): IntegerType {
  const { 'preferred-display-base': base, mappings, flags, roles } = parse(INTEGER, json);
  return {
    ...BYTE,
    size: 64,
    signed: type.endsWith('-signed-integer'),
    radix: base ?? (type.includes('-bit-') ? 16 : 10),
    isFloat: type.endsWith('floating-point-number'),
    labels: type.endsWith('boolean') ? TRUTH : labelsOf(mappings),
    flags: labelsOf(flags),
    roles,
  };
}

function fixedOf(type: string, json: unknown): FieldType {
  const { length, alignment: align, ...order } = parse(FIXED, json);
  const littleEndian = order['byte-order'] === 'little-endian';
  const isReversed = order['bit-order'] === (littleEndian ? 'last-to-first' : 'first-to-last');
  const integer = { ...integerOf(type, json), size: length, align, littleEndian };
  if (length <= 64 || integer.isFloat)
    return isReversed ? { ...integer, coding: 'reversed' } : integer;
  // Too long for a number, so it is shown in parts.
  const size = length % 8 === 0 ? 8 : 1;
  const element = { ...BYTE, size, align: 1, littleEndian };
  return { kind: 'array', element, length: length / size, align };
}

export class FieldClasses {
  private readonly aliases = new Map<string, FieldType>();

  define(name: string, json: unknown): void {
    this.aliases.set(name, this.typeOf(json));
  }

  typeOf(json: unknown, depth = 0): FieldType {
    if (depth > MAX_TYPE_DEPTH) throw new InputError(`types nest more than ${MAX_TYPE_DEPTH} deep`);
    if (typeof json === 'string') {
      const type = this.aliases.get(json);
      if (!type) throw new InputError(`the type "${json.slice(0, 80)}" is not declared`);
      return type;
    }
    const inner = (child: unknown) => this.typeOf(child, depth + 1);
    const { type, 'minimum-alignment': align, ...rest } = parse(ANY, json);
    const encoding = rest.encoding === 'utf-8' ? undefined : rest.encoding;
    const length = () =>
      type.startsWith('static')
        ? parse(STATIC, json).length
        : parse(DYNAMIC, json)['length-field-location'];
    switch (type) {
      case 'fixed-length-bit-array':
      case 'fixed-length-bit-map':
      case 'fixed-length-boolean':
      case 'fixed-length-unsigned-integer':
      case 'fixed-length-signed-integer':
      case 'fixed-length-floating-point-number':
        return fixedOf(type, json);
      case 'variable-length-unsigned-integer':
      case 'variable-length-signed-integer':
        return { ...integerOf(type, json), coding: 'leb128' };
      case 'null-terminated-string':
        return { kind: 'string', encoding };
      case 'static-length-string':
      case 'dynamic-length-string':
        return { kind: 'array', element: CHARACTER, length: length(), encoding };
      case 'static-length-blob':
      case 'dynamic-length-blob':
        return { kind: 'array', element: BYTE, length: length() };
      case 'static-length-array':
      case 'dynamic-length-array':
        return {
          kind: 'array',
          element: inner(rest['element-field-class']),
          length: length(),
          align,
        };
      case 'structure': {
        const members = parse(STRUCTURE, json)['member-classes'].map((member) => ({
          name: member.name,
          type: inner(member['field-class']),
          isCtf2: true,
        }));
        return { kind: 'struct', members, align };
      }
      case 'optional': {
        const { 'selector-field-location': tag, ...option } = parse(OPTIONAL, json);
        return variantOf(tag, [option], inner, true);
      }
      case 'variant': {
        const { 'selector-field-location': tag, options } = parse(VARIANT, json);
        return variantOf(tag, options, inner, false);
      }
      default:
        throw new InputError(`CTF 2 has no field class "${type.slice(0, 80)}"`);
    }
  }
}

function variantOf(
  tag: v.InferOutput<typeof location>,
  options: v.InferOutput<typeof VARIANT>['options'],
  typeOf: (json: unknown) => FieldType,
  isOptional: boolean,
): FieldType {
  const members = options.map((option) => ({
    name: '',
    type: typeOf(option['field-class']),
    ranges: option['selector-field-ranges'],
    isCtf2: true,
  }));
  if (isOptional) {
    members.push({ name: '', type: ABSENT, ranges: [[-Infinity, Infinity]], isCtf2: true });
  }
  return { kind: 'variant', members, tag };
}
