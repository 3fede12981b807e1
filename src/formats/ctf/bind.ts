import { InputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import type { BitCursor } from './bit-cursor';
import { Leb128Field, ReversedField } from './coded-fields';
import { MAX_TYPE_DEPTH } from './declarations';
import type { ArrayType, FieldLocation, FieldType, Member } from './declarations';
import { alignUp, arrayBits, Field, VARIABLE, type Control } from './field';
import { nameIn } from './field-names';
import { locate } from './locate';

/** In one header, context or payload. Named types that use each other could otherwise multiply. */
const MAX_FIELDS = 4096;
/** More than any packet holds, and small enough to add up exactly. */
const MAX_FIXED_BITS = 2 ** 32;

const CODED_FIELDS = { leb128: Leb128Field, reversed: ReversedField };

/** The parts of a packet and an event so far, under their names in the specification. */
export type Scopes = ReadonlyMap<string, Field>;

const descend = (from: Field | undefined, names: string[]) =>
  names.reduce(
    (field, name) =>
      field?.children.find((child) => child.declaredName === name) ?? field?.member(name),
    from,
  );

class Binder {
  private count = 0;
  /** The fields being bound, outermost first. They hold the members declared so far. */
  private readonly open: Field[] = [];

  constructor(
    private readonly scope: string,
    private readonly earlier: Scopes,
    private readonly cursor: BitCursor,
    private readonly littleEndian: boolean,
  ) {}

  bind(member: Member): Field {
    const { name, type } = member;
    if (++this.count > MAX_FIELDS || this.open.length > MAX_TYPE_DEPTH) {
      throw new InputError(
        `A CTF declaration has more than ${formatCount(MAX_FIELDS)} fields, or nests more than ${MAX_TYPE_DEPTH} deep.`,
      );
    }
    const coding = type.kind === 'integer' ? type.coding : undefined;
    const Kind = coding ? CODED_FIELDS[coding] : Field;
    const field = new Kind(name, nameIn(this.scope, member), type, this.cursor);
    this.open.push(field);
    if (type.kind === 'integer') {
      field.bits = coding === 'leb128' ? VARIABLE : type.size;
      field.align = type.align;
      field.littleEndian = type.littleEndian ?? this.littleEndian;
    } else if (type.kind === 'string') field.align = 8;
    else if (type.kind === 'array') this.bindArray(field, type);
    else {
      for (const child of type.members) field.children.push(this.bind(child));
      if (type.kind === 'struct') layOut(field, type.align);
      else if (typeof type.tag === 'object') this.bindRanges(field, type.tag, type.members);
      else this.bindChoices(field, type.tag ?? '');
    }
    this.open.pop();
    return field;
  }

  private bindArray(field: Field, { element: type, length, align = 1 }: ArrayType): void {
    const element = this.bind({ name: '', type });
    field.children = [element];
    field.align = Math.max(align, element.align);
    if (typeof length === 'string') field.control = this.resolve(length);
    else if (typeof length === 'object') field.control = this.locate(length);
    else if (element.bits !== VARIABLE) {
      field.bits = Math.min(arrayBits(element, length), MAX_FIXED_BITS);
    }
  }

  private bindChoices(field: Field, tag: string): void {
    const control = (field.control = this.resolve(tag));
    const options = new Map(field.children.map((option) => [option.name, option]));
    for (const option of field.children) options.set(option.declaredName, option);
    for (const { name, from, to } of control.integer!.labels ?? []) {
      const option = options.get(name) ?? options.get(name.replace(/^_/, ''));
      if (option) field.choices.push({ from, to, option });
    }
  }

  private bindRanges(field: Field, tag: FieldLocation, members: Member[]): void {
    field.control = this.locate(tag);
    field.choices = members.flatMap(({ ranges = [] }, index) =>
      ranges.map(([from, to]) => ({ from, to, option: field.children[index] })),
    );
  }

  private locate(location: FieldLocation): Control {
    const { scope = '', path } = location;
    const root = scope === this.scope ? this.open[0] : this.earlier.get(scope);
    const control = locate(location, root, this.open);
    if (!control) throw noSuchField(path.map((name) => name ?? '..').join('/'));
    return control;
  }

  /** An absolute path starts with a scope's name. Others are looked for from the inside out. */
  private resolve(path: string): Field {
    const roots = [...this.earlier, [this.scope, this.open[0]] as const];
    const [scope, root] = roots.find(([name]) => path.startsWith(`${name}.`)) ?? [];
    const names = path.slice(scope ? scope.length + 1 : 0).split('.');
    const structs = this.open.filter(({ type }) => type.kind === 'struct');
    const found = (root ? [root] : [...this.earlier.values(), ...structs])
      .map((from) => descend(from, names))
      .findLast((field) => field !== undefined);
    if (found?.integer && !found.integer.isFloat) return found;
    throw noSuchField(path);
  }
}

const noSuchField = (path: string) =>
  new InputError(`The CTF metadata refers to "${path}", which is no earlier integer field.`);

function layOut(struct: Field, minimumAlign: number): void {
  const members = struct.children;
  struct.align = Math.max(minimumAlign, ...members.map(({ align }) => align));
  if (members.some(({ bits }) => bits === VARIABLE)) return;
  let bits = 0;
  for (const member of members) {
    bits = alignUp(bits, member.align);
    anchorTo(struct, member, bits);
    bits += member.bits;
  }
  struct.bits = Math.min(bits, MAX_FIXED_BITS);
}

function anchorTo(anchor: Field, field: Field, offset: number): void {
  field.anchor = anchor;
  field.offset += offset;
  if (field.type.kind !== 'struct') return;
  for (const member of field.children) anchorTo(anchor, member, offset);
}

/** Binds the parts that are declared, in order, and returns them after the earlier ones. */
export function bindScopes(
  parts: Record<string, FieldType | undefined>,
  earlier: Scopes,
  cursor: BitCursor,
  littleEndian: boolean,
): Scopes {
  const scopes = new Map(earlier);
  for (const [scope, type] of Object.entries(parts)) {
    if (!type) continue;
    scopes.set(scope, new Binder(scope, scopes, cursor, littleEndian).bind({ name: '', type }));
  }
  return scopes;
}

/** The first of these members that is an integer. */
export function integerIn(scope: Field | undefined, ...names: string[]): Field | undefined {
  return names
    .map((name) => scope?.member(name))
    .find((field) => field?.integer && !field.integer.isFloat);
}
