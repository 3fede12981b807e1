import { isInputError } from '../../base/input-error';
import { MAX_TYPE_DEPTH } from './declarations';
import type { Block, FieldType, IntegerType, Label, Member } from './declarations';
import { isWord, Tokens } from './tsdl-tokens';

/** Events are decoded on demand from a window that starts at a multiple of this. */
export const MAX_ALIGN_BITS = 1 << 15;
const MAX_NAME_WORDS = 8;

const BLOCKS = new Set(['trace', 'env', 'clock', 'stream', 'event', 'callsite']);
export const LITTLE_ENDIAN = new Map([
  ['le', true],
  ['be', false],
  ['network', false],
]);

class Parser {
  /** Named types, innermost scope last. `struct x` and `x` are different names. */
  private readonly scopes = [new Map<string, FieldType>()];
  private depth = 0;
  /** A field's name, taken while looking for the end of a type name such as `unsigned long`. */
  private takenName: string | undefined;

  constructor(private readonly tokens: Tokens) {}

  /** Returns nothing for a statement that only names a type. */
  statement(): Block | undefined {
    const { tokens } = this;
    if (BLOCKS.has(tokens.next)) {
      const block = this.block(tokens.take());
      tokens.expect(';');
      return block;
    }
    if (!this.alias()) this.members();
    return undefined;
  }

  private braces(readItem: () => void): void {
    this.tokens.expect('{');
    this.scopes.push(new Map());
    while (!this.tokens.accept('}')) readItem();
    this.scopes.pop();
  }

  private block(kind: string): Block {
    const { tokens } = this;
    const block: Block = { kind, values: new Map(), types: new Map() };
    this.braces(() => {
      if (this.alias()) return;
      if (['struct', 'variant', 'enum'].includes(tokens.next)) return void this.members();
      const key = tokens.path();
      if (tokens.accept(':=')) block.types.set(key, this.type());
      else {
        tokens.expect('=');
        block.values.set(key, tokens.value());
      }
      tokens.expect(';');
    });
    return block;
  }

  private alias(): boolean {
    const { tokens } = this;
    if (tokens.accept('typedef')) {
      for (const { name, type } of this.members()) this.define(name, type);
      return true;
    }
    if (!tokens.accept('typealias')) return false;
    const type = this.dimensions(this.type());
    tokens.expect(':=');
    this.define(this.words().join(' '), type);
    tokens.expect(';');
    return true;
  }

  /** `type a, b[4];` */
  private members(): Member[] {
    const { tokens } = this;
    const type = this.type(true);
    const members: Member[] = [];
    while (this.takenName !== undefined || !tokens.accept(';')) {
      if (members.length > 0) tokens.expect(',');
      const name = this.takenName ?? tokens.word();
      this.takenName = undefined;
      members.push({ name, type: this.dimensions(type) });
    }
    return members;
  }

  private dimensions(type: FieldType): FieldType {
    const { tokens } = this;
    const lengths: (number | string)[] = [];
    while (tokens.accept('[')) {
      const length = tokens.value();
      if (typeof length === 'bigint' && length < 0n) throw tokens.error('a length is negative');
      lengths.push(typeof length === 'bigint' ? Number(length) : length);
      tokens.expect(']');
    }
    return lengths.reduceRight((element, length) => ({ kind: 'array', element, length }), type);
  }

  private type(nameFollows = false): FieldType {
    if (++this.depth > MAX_TYPE_DEPTH) {
      throw this.tokens.error(`types nest more than ${MAX_TYPE_DEPTH} deep`);
    }
    const type = this.specifier(nameFollows);
    this.depth--;
    return type;
  }

  private specifier(nameFollows: boolean): FieldType {
    const { tokens } = this;
    tokens.accept('const');
    if (tokens.next === 'integer' || tokens.next === 'floating_point') return this.number();
    if (tokens.accept('struct')) return this.struct();
    if (tokens.accept('variant')) return this.variant();
    if (tokens.accept('enum')) return this.enumeration();
    if (tokens.accept('string')) {
      if (tokens.next === '{') this.block('string');
      return { kind: 'string' };
    }
    const words = this.words();
    if (nameFollows && words.length > 1) this.takenName = words.pop();
    return this.lookUp(words.join(' '));
  }

  private words(): string[] {
    const { tokens } = this;
    const words = [tokens.word()];
    while (words.length < MAX_NAME_WORDS && (isWord(tokens.next) || tokens.next === '*')) {
      words.push(tokens.take());
    }
    return words;
  }

  private number(): IntegerType {
    const { kind, values } = this.block(this.tokens.take());
    const text = (key: string) => String(values.get(key) ?? '');
    const isFloat = kind === 'floating_point';
    const size = isFloat
      ? Number(text('exp_dig')) + Number(text('mant_dig'))
      : Number(text('size'));
    if (!Number.isInteger(size) || size < 1 || size > (isFloat ? 128 : 64)) {
      throw this.tokens.error(`a number cannot have ${size} bits`);
    }
    return {
      kind: 'integer',
      size,
      align: this.alignment(values.get('align') ?? (size % 8 === 0 ? 8n : 1n)),
      signed: /^(1|true)$/i.test(text('signed')),
      littleEndian: LITTLE_ENDIAN.get(text('byte_order')),
      radix: /^(16|hex|x|p)/i.test(text('base')) ? 16 : /^(8|o)/.test(text('base')) ? 8 : 10,
      isCharacter: size === 8 && /^(utf8|ascii)$/i.test(text('encoding')),
      isFloat,
      clock: /^clock\.(\w+)\.value$/.exec(text('map'))?.[1],
    };
  }

  private alignment(value: string | bigint): number {
    const bits = Number(value);
    if (bits >= 1 && bits <= MAX_ALIGN_BITS && Number.isInteger(Math.log2(bits))) return bits;
    throw this.tokens.error(`${bits} is not an alignment`);
  }

  private body(): Member[] {
    const members: Member[] = [];
    this.braces(() => {
      if (!this.alias()) for (const member of this.members()) members.push(member);
    });
    return members;
  }

  private optionalName(keyword: string): string {
    return `${keyword} ${isWord(this.tokens.next) ? this.tokens.take() : ''}`;
  }

  private struct(): FieldType {
    const { tokens } = this;
    const name = this.optionalName('struct');
    if (tokens.next !== '{') return this.lookUp(name);
    const members = this.body();
    let align = 1;
    if (tokens.accept('align')) {
      if (tokens.accept('(')) {
        align = this.alignment(tokens.integer());
        tokens.expect(')');
      } else this.takenName = 'align';
    }
    return this.define(name, { kind: 'struct', members, align });
  }

  private variant(): FieldType {
    const { tokens } = this;
    const name = this.optionalName('variant');
    const tag = tokens.accept('<') ? tokens.path() : undefined;
    if (tag !== undefined) tokens.expect('>');
    if (tokens.next === '{')
      return this.define(name, { kind: 'variant', members: this.body(), tag });
    const known = this.lookUp(name);
    return known.kind === 'variant' ? { ...known, tag: tag ?? known.tag } : known;
  }

  private enumeration(): FieldType {
    const { tokens } = this;
    const name = this.optionalName('enum');
    if (tokens.next !== ':' && tokens.next !== '{') return this.lookUp(name);
    const container = tokens.accept(':') ? this.type() : this.lookUp('int');
    if (container.kind !== 'integer') throw tokens.error('an enum must be an integer');
    const labels: Label[] = [];
    this.braces(() => {
      const label = String(tokens.value());
      const from = tokens.accept('=') ? Number(tokens.integer()) : (labels.at(-1)?.to ?? -1) + 1;
      labels.push({
        name: label,
        from,
        to: tokens.accept('...') ? Number(tokens.integer()) : from,
      });
      if (tokens.next !== '}') tokens.expect(',');
    });
    return this.define(name, { ...container, labels });
  }

  private define(name: string, type: FieldType): FieldType {
    this.scopes.at(-1)!.set(name, type);
    return type;
  }

  private lookUp(name: string): FieldType {
    const type = this.scopes.findLast((scope) => scope.has(name))?.get(name);
    if (!type) throw this.tokens.error(`the type "${name}" is not declared`);
    return type;
  }
}

/** If the text ends inside a statement, the blocks before it are returned. */
export function parseTsdl(text: string): { blocks: Block[]; isCut: boolean } {
  const tokens = new Tokens(text);
  const parser = new Parser(tokens);
  const blocks: Block[] = [];
  try {
    while (tokens.next !== '') {
      const block = parser.statement();
      if (block) blocks.push(block);
    }
  } catch (error) {
    if (!isInputError(error) || !tokens.atEnd) throw error;
    return { blocks, isCut: true };
  }
  return { blocks, isCut: false };
}
