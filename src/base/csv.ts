import { csvFormatRows } from 'd3';

export type CsvValue = string | number | bigint | null | undefined;

/** A spreadsheet runs text that starts like a formula, and thread names come from strangers. */
function asText(value: CsvValue): string {
  return typeof value === 'string' && /^\s*[=+\-@]|^[\t\r]/.test(value)
    ? `'${value}`
    : String(value ?? '');
}

export function csvText(rows: readonly (readonly CsvValue[])[]): string {
  return `${csvFormatRows(rows.map((row) => row.map(asText)))}\n`;
}
