/** A query's result as the page takes it: a table, places on the timeline, and a series. */
import type { Analysis } from '../../analysis/analyse';
import { diskTrack } from '../../analysis/disks/requests';
import type { CellValue, TableData, Unit } from '../../base/table';
import { cpuTrack, threadTrack, type NumberSeries, type Target } from '../../base/tracks';
import { isNumeric, textOf, type QueryResult, type ResultColumn, type ResultValue } from './result';

const TIME_NAMES = ['ns', 'begin_ns'];
const ID = /(^|_)(id|tid|pid|cpu|prio|errno)$/;

const isTime = (column: ResultColumn) =>
  isNumeric(column) && TIME_NAMES.includes(column.name.toLowerCase());

function unitOf(column: ResultColumn): Unit {
  const name = column.name.toLowerCase();
  if (!isNumeric(column)) return 'text';
  if (ID.test(name)) return 'id';
  return name.endsWith('_ns') && !isTime(column) && name !== 'end_ns' ? 'duration' : 'number';
}

/** With `isExact`, as for CSV, no value has a unit. Otherwise kernel addresses are in hexadecimal. */
export function resultTable(result: QueryResult, limit: number, isExact: boolean): TableData {
  const values = result.values(0, limit);
  const columns = result.columns.map((column, at) => {
    const isAddress =
      !isExact && column.kind === 'unsigned' && values[at].some((n) => typeof n === 'bigint');
    const cell = (value: ResultValue): CellValue => {
      if (value === null) return undefined;
      if (isAddress) return `0x${(value as number | bigint).toString(16)}`;
      return typeof value === 'number' && Number.isFinite(value) ? value : textOf(value);
    };
    const cells = values[at].map(cell);
    const hasText = cells.some((value) => typeof value === 'string');
    const isSigned = cells.some((value) => typeof value === 'number' && value < 0);
    const unit = hasText ? 'text' : isExact ? 'id' : unitOf(column);
    return {
      id: column.name,
      title: column.name,
      unit: unit === 'duration' && isSigned ? 'number' : unit,
      blank: 'NULL',
      values: cells,
    };
  });
  const rowCount = Math.min(limit, result.count);
  return { id: 'query', title: 'Result', columns, rowCount, total: result.count };
}

/** A row leads somewhere if it has a time, and a thread, a disk or a CPU. */
export function targetsOf({ schedule }: Analysis, table: TableData): TableData['targets'] {
  const valuesOf = (...names: string[]) =>
    table.columns.find(({ id }) => names.includes(id.toLowerCase()))?.values ?? [];
  const [durations, tids, devices, cpus] = ['duration_ns', 'tid', 'device', 'cpu'].map((name) =>
    valuesOf(name),
  );
  const { trace, threads } = schedule;
  const trackAt = (row: number, ns: number) => {
    const [tid, device, cpu] = [tids[row], devices[row], cpus[row]];
    const thread = typeof tid === 'number' ? threads.at(tid, ns) : undefined;
    if (thread) return threadTrack(thread.index);
    if (typeof device === 'string' && /^\d+,\d+$/.test(device)) return diskTrack(device);
    return typeof cpu === 'number' && cpu in trace.cpuEventCounts ? cpuTrack(cpu) : undefined;
  };
  const targets = valuesOf(...TIME_NAMES).map((ns, row): Target | undefined => {
    if (typeof ns !== 'number') return undefined;
    const fromNs = Math.max(ns, 0);
    const toNs = Math.min(ns + Math.max(Number(durations[row]) || 0, 0), trace.durationNs);
    const track = fromNs <= toNs ? trackAt(row, fromNs) : undefined;
    return track && { track, fromNs, toNs };
  });
  return targets.some(Boolean) ? targets : undefined;
}

/** The columns that could be drawn over the result's time. */
export function plottable({ columns }: QueryResult): string[] {
  const amounts = columns.filter((each) => !isTime(each) && !['text', 'id'].includes(unitOf(each)));
  return columns.some(isTime) ? amounts.map(({ name }) => name) : [];
}

/** Without the rows that lack a time or a value. */
export function seriesOf(result: QueryResult, name: string): NumberSeries['points'] {
  const values = result.values();
  const amounts = values[result.columns.findIndex((column) => column.name === name)];
  return values[result.columns.findIndex(isTime)]
    .map((ns, row) => ({ ns: Number(ns ?? NaN), value: Number(amounts[row] ?? NaN) }))
    .filter(({ ns, value }) => Number.isFinite(ns) && Number.isFinite(value));
}
