import { formatCount, formatDuration } from './units';

/** The table of a saved `perf lock contention`. */
export interface LockReport {
  columns: { key: string; title: string; kind: 'count' | 'time' | 'text' }[];
  rows: Record<string, number | string>[];
}

export function reportCell(
  { key, kind }: LockReport['columns'][number],
  row: LockReport['rows'][number],
): string {
  const value = row[key];
  if (typeof value === 'string') return value;
  return kind === 'time' ? formatDuration(value) : formatCount(value);
}
