import fs from 'node:fs';
import { fileWriter, ParquetWriter, type SchemaElement } from 'hyparquet-writer';
import { InputError } from '../base/input-error';
import { textOf, type QueryResult, type ResultKind, type ResultValue } from '../engine/sql/result';

const ROW_GROUP = 100_000;

const TYPES: Record<ResultKind, Pick<SchemaElement, 'type' | 'converted_type'>> = {
  integer: { type: 'INT64' },
  unsigned: { type: 'INT64', converted_type: 'UINT_64' },
  fraction: { type: 'DOUBLE' },
  boolean: { type: 'BOOLEAN' },
  text: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
  nested: { type: 'BYTE_ARRAY', converted_type: 'UTF8' },
};

function stored(value: ResultValue, kind: ResultKind, name: string) {
  if (value === null) return null;
  if (kind === 'nested') return textOf(value);
  if (kind !== 'integer' && kind !== 'unsigned') return value;
  const whole = BigInt(value as number | bigint);
  if (kind === 'integer' && BigInt.asIntN(64, whole) !== whole)
    throw new InputError(`The column ${name} does not fit 64 bits. Add ::DOUBLE to it.`);
  return whole;
}

export function refuseTaken(file: string): void {
  if (file === '' || file === '-') throw new InputError('--parquet takes the name of a file.');
  if (fs.existsSync(file))
    throw new InputError(`${file} exists. Remove it, or give --parquet another name.`);
}

/** Each label becomes a first column, unless the result has one of that name. */
export async function writeParquet(
  file: string,
  result: QueryResult,
  labels: Record<string, string | null>,
): Promise<void> {
  const added = Object.entries(labels).filter(([label]) =>
    result.columns.every(({ name }) => name.toLowerCase() !== label),
  );
  const columns = [...added.map(([name]) => ({ name, kind: 'text' as const })), ...result.columns];
  const schema: SchemaElement[] = [
    { name: 'root', num_children: columns.length },
    ...columns.map(({ name, kind }) => ({
      name,
      repetition_type: 'OPTIONAL' as const,
      ...TYPES[kind],
    })),
  ];
  const groups = function* () {
    for (let from = 0; from < result.count; from += ROW_GROUP) {
      const own = result.values(from, from + ROW_GROUP);
      const values = [...added.map(([, label]) => own[0].map(() => label)), ...own];
      yield columns.map(({ name, kind }, at) => ({
        name,
        data: values[at].map((value) => stored(value, kind, name)),
      }));
    }
  };
  let isOurs = false;
  try {
    fs.writeFileSync(file, '', { flag: 'wx' });
    isOurs = true;
    const writer = new ParquetWriter({ writer: fileWriter(file), schema });
    for (const columnData of groups()) await writer.write({ columnData, rowGroupSize: ROW_GROUP });
    await writer.finish();
  } catch (error) {
    if (isOurs) fs.rmSync(file);
    const { code, message } = error as NodeJS.ErrnoException;
    throw code ? new InputError(`Cannot write ${file} (${message}).`) : error;
  }
}
