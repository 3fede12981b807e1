import { csvText, type CsvValue } from '../../base/csv';
import { download } from './download';

export function downloadCsv(name: string, rows: readonly (readonly CsvValue[])[]): void {
  download(name, new Blob([csvText(rows)], { type: 'text/csv' }));
}
