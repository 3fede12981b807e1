/** The table of a saved `perf lock contention`. */
export interface LockReport {
  columns: { key: string; title: string; kind: 'count' | 'time' | 'text' }[];
  rows: Record<string, number | string>[];
}
