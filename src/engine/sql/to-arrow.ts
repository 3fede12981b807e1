/** Arrow's own builders are slow, and compile code at run time, which the page's policy forbids. */
import { Bool, Dictionary, Float64, Int32, Int64, Uint64, Utf8 } from 'apache-arrow';
import { makeData, makeVector, RecordBatch, Table, tableToIPC, type Data } from 'apache-arrow';
import type { SqlColumn, SqlRows, SqlType, SqlValue } from './table';

export interface ArrowTable {
  /** One buffer, which can be handed to another worker. */
  stream: Uint8Array;
  columns: { name: string; type: SqlType; isLeftOut: boolean }[];
  /** The text columns that hold indexes into these lists. DuckDB would store a copy in every row. */
  coded: Map<string, string[]>;
}

/** Such a list is written out in SQL. */
const MAX_CODED_TEXTS = 2000;

const bitmap = (count: number) => new Uint8Array(Math.ceil(count / 8));

function textData(texts: string[]): Data<Utf8> {
  const encoder = new TextEncoder();
  const data = new Uint8Array(texts.reduce((bytes, { length }) => bytes + 3 * length, 0));
  const valueOffsets = new Int32Array(texts.length + 1);
  for (const [index, text] of texts.entries()) {
    const at = valueOffsets[index];
    valueOffsets[index + 1] = at + encoder.encodeInto(text, data.subarray(at)).written;
  }
  return makeData({ type: new Utf8(), length: texts.length, valueOffsets, data });
}

function dataOf(
  { name, type, valueAt }: SqlColumn,
  length: number,
  coded: ArrowTable['coded'],
): Data {
  const nullBitmap = bitmap(length);
  const fill = (put: (row: number, value: NonNullable<SqlValue>) => void) => {
    let nullCount = length;
    for (let row = 0; row < length; row++) {
      const value = valueAt(row);
      if (value === undefined || value === null) continue;
      nullBitmap[row >> 3] |= 1 << (row & 7);
      nullCount--;
      put(row, value);
    }
    return { length, nullBitmap, nullCount };
  };
  switch (type) {
    case 'INTEGER': {
      const data = new Int32Array(length);
      return makeData({ type: new Int32(), data, ...fill((row, n) => (data[row] = n as number)) });
    }
    case 'DOUBLE': {
      const data = new Float64Array(length);
      return makeData({ type: new Float64(), data, ...fill((row, n) => (data[row] = Number(n))) });
    }
    case 'BOOLEAN': {
      const data = bitmap(length);
      const filled = fill((row, value) => (data[row >> 3] |= Number(value) << (row & 7)));
      return makeData({ type: new Bool(), data, ...filled });
    }
    case 'BIGINT':
    case 'UBIGINT': {
      const data = new BigInt64Array(length);
      // Making a bigint of every time would cost more than all the rest.
      const halves = new Int32Array(data.buffer);
      const filled = fill((row, value) => {
        if (typeof value === 'bigint') return void (data[row] = value);
        const whole = Math.round(value as number);
        halves[2 * row] = whole;
        halves[2 * row + 1] = Math.floor(whole / 2 ** 32);
      });
      return type === 'BIGINT'
        ? makeData({ type: new Int64(), data, ...filled })
        : makeData({ type: new Uint64(), data: new BigUint64Array(data.buffer), ...filled });
    }
    case 'VARCHAR': {
      const data = new Int32Array(length);
      const ids = new Map<SqlValue, number>([['', 0]]);
      const filled = fill((row, text) => {
        let id = ids.get(text);
        if (id === undefined) ids.set(text, (id = ids.size));
        data[row] = id;
      });
      const texts = Array.from(ids.keys(), String);
      if (texts.length <= MAX_CODED_TEXTS && !texts.some((text) => text.includes('\0'))) {
        coded.set(name, texts);
        return makeData({ type: new Int32(), data, ...filled });
      }
      const dictionary = makeVector(textData(texts));
      const indexed = new Dictionary(new Utf8(), new Int32());
      return makeData({ type: indexed, data, dictionary, ...filled });
    }
  }
}

/** Without `wanted`, it has all the columns. */
export function toArrow({ count, columns }: SqlRows, wanted?: readonly string[]): ArrowTable {
  const coded: ArrowTable['coded'] = new Map();
  const isWanted = (name: string) => wanted?.includes(name) ?? true;
  const data = columns
    .filter(({ name }) => isWanted(name))
    .map((column) => [column.name, dataOf(column, count, coded)] as const);
  return {
    stream: tableToIPC(new Table(new RecordBatch(Object.fromEntries(data))), 'stream'),
    columns: columns.map(({ name, type }) => ({ name, type, isLeftOut: !isWanted(name) })),
    coded,
  };
}
