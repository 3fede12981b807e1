import { Cursor, unlessCut } from '../tracepoint/cursor';
import type { Contents, CpuData } from './contents';
import { parseCpuStats } from './cpu-stats';

/*
 * A version 7 file that is cut short has lost the list of its CPUs' data. The data is still in the
 * order of the CPUs, each starting on a page boundary, and the statistics say which CPUs had any.
 */

function cpusWithEvents({ cpuStats, cpuCount }: Contents): number[] {
  const top = [...(parseCpuStats(cpuStats).get('') ?? [])];
  const cpus = top.filter(([, { hasEvents }]) => hasEvents).map(([cpu]) => cpu);
  return cpus.length > 0 ? cpus : Array.from({ length: cpuCount }, (_, cpu) => cpu);
}

function skipBlocks(cursor: Cursor): void {
  for (let left = cursor.u32(); left > 0; left--) cursor.skip(cursor.u32() + 4);
}

/** Plain pages have no marker between CPUs, but the time goes back. */
function skipPages(cursor: Cursor, end: number, pageBytes: number): void {
  for (let last = 0n; cursor.offset < end; cursor.skip(pageBytes)) {
    const time = new Cursor(cursor.source, cursor.little, cursor.offset).i64();
    if (time < last) return;
    last = time;
  }
}

/** A CPU whose data is cut or missing gets a size that reaches past the end of the file. */
export function recoverCpus(
  cursor: Cursor,
  sectionBytes: number,
  isCompressed: boolean,
  contents: Contents,
): CpuData[] {
  const { pageBytes } = contents;
  const end = sectionBytes > 0 ? cursor.offset + sectionBytes : Infinity;
  return cpusWithEvents(contents).map((cpu) => {
    const offset = (cursor.offset = Math.ceil(cursor.offset / pageBytes) * pageBytes);
    if (offset >= end) return { cpu, offset, size: 0 };
    const size = unlessCut(() => {
      if (isCompressed) skipBlocks(cursor);
      else skipPages(cursor, end, pageBytes);
      return cursor.offset - offset;
    });
    if (size === undefined) cursor.offset = cursor.source.size;
    return { cpu, offset, size: size ?? Infinity };
  });
}
