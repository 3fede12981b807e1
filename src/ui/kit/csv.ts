import { csvFormatRows } from 'd3';
import { download } from './download';

export type CsvValue = string | number | null | undefined;

/** A spreadsheet runs text that starts like a formula, and thread names come from strangers. */
function asText(value: CsvValue): string {
  return typeof value === 'string' && /^\s*[=+\-@]|^[\t\r]/.test(value)
    ? `'${value}`
    : String(value ?? '');
}

export function csvText(rows: readonly (readonly CsvValue[])[]): string {
  return `${csvFormatRows(rows.map((row) => row.map(asText)))}\n`;
}

export function downloadCsv(name: string, rows: readonly (readonly CsvValue[])[]): void {
  download(name, new Blob([csvText(rows)], { type: 'text/csv' }));
}
