import { DataType, type Table, type Vector } from 'apache-arrow';
import { InputError } from '../../base/input-error';
import { distinctNames } from './table';

/** A whole number that a double cannot hold exactly is a bigint. */
export type ResultValue =
  null | boolean | number | bigint | string | ResultValue[] | { [key: string]: ResultValue };
export type ResultKind = 'integer' | 'unsigned' | 'fraction' | 'boolean' | 'text' | 'nested';

export interface ResultColumn {
  name: string;
  kind: ResultKind;
}

type Reader = { kind: ResultKind; read: (value: unknown) => ResultValue };

const narrowed = (whole: bigint) => (Number.isSafeInteger(Number(whole)) ? Number(whole) : whole);

/** Sums of whole numbers are decimals too: four words, lowest first. */
const wholeOfWords = (words: Uint32Array) =>
  BigInt.asIntN(
    128,
    words.reduceRight((whole, word) => (whole << 32n) | BigInt(word), 0n),
  );

function readerOf(type: DataType, name: string): Reader {
  const reader = <Value>(kind: ResultKind, read: (value: Value) => ResultValue): Reader => ({
    kind,
    read: (value) => (value === null || value === undefined ? null : read(value as Value)),
  });
  if (DataType.isInt(type)) {
    if (type.bitWidth < 64) return reader('integer', Number);
    return reader(type.isSigned ? 'integer' : 'unsigned', narrowed);
  }
  if (DataType.isDecimal(type)) {
    const { scale } = type;
    return scale === 0
      ? reader('integer', (words: Uint32Array) => narrowed(wholeOfWords(words)))
      : reader('fraction', (words: Uint32Array) => Number(`${wholeOfWords(words)}e-${scale}`));
  }
  if (DataType.isFloat(type)) return reader('fraction', Number);
  if (DataType.isBool(type)) return reader('boolean', Boolean);
  if (DataType.isUtf8(type) || DataType.isDictionary(type) || DataType.isNull(type))
    return reader('text', String);
  if (DataType.isList(type) || DataType.isFixedSizeList(type)) {
    const { read } = readerOf(type.valueType as DataType, name);
    return reader('nested', (list: Iterable<unknown>) => Array.from(list, read));
  }
  if (DataType.isStruct(type)) {
    const members = type.children.map((member) => readerOf(member.type as DataType, name));
    return reader('nested', (struct: Iterable<[string, unknown]>) =>
      Object.fromEntries(Array.from(struct, ([key, value], at) => [key, members[at].read(value)])),
    );
  }
  if (DataType.isMap(type)) {
    const [keys, values] = [type.keyType, type.valueType].map((part) =>
      readerOf(part as DataType, name),
    );
    return reader('nested', (map: Iterable<[unknown, unknown]>) =>
      Object.fromEntries(
        Array.from(map, ([key, value]) => [textOf(keys.read(key)), values.read(value)]),
      ),
    );
  }
  throw new InputError(`The column ${name} has a type that cannot be shown. Add ::VARCHAR to it.`);
}

/** JSON has no number for these, or its readers would round it. */
const jsonValue = (_: string, value: unknown) =>
  typeof value === 'bigint' || (typeof value === 'number' && !Number.isFinite(value))
    ? String(value)
    : value;

export const jsonOf = (value: ResultValue) => JSON.stringify(value, jsonValue);

export const textOf = (value: ResultValue) =>
  typeof value === 'object' ? jsonOf(value) : String(value);

export const isNumeric = ({ kind }: ResultColumn) =>
  kind === 'integer' || kind === 'unsigned' || kind === 'fraction';

/** A query's rows. They stay in Arrow's columns until some are asked for. */
export class QueryResult {
  readonly count: number;
  readonly columns: ResultColumn[];
  private readonly sources: (Reader & { vector: Vector })[];

  constructor(table: Table) {
    const names = distinctNames(table.schema.fields.map(({ name }) => name));
    // Arrow's schema mixes up the types of columns that have one name. Their data does not.
    this.sources = names.map((name, at) => {
      const vector = table.getChildAt<DataType>(at)!;
      return { vector, ...readerOf(vector.type, name) };
    });
    this.count = table.numRows;
    this.columns = names.map((name, at) => ({ name, kind: this.sources[at].kind }));
  }

  /** The drawing that EXPLAIN gives. */
  get plan(): string | undefined {
    const isPlan = this.columns.map(({ name }) => name).join() === 'explain_key,explain_value';
    return isPlan ? this.values()[1].map(textOf).join('\n') : undefined;
  }

  /** By column. */
  values(from = 0, to = this.count): ResultValue[][] {
    return this.sources.map(({ vector, read }) =>
      from < this.count ? Array.from(vector.slice(from, Math.min(to, this.count)), read) : [],
    );
  }
}
