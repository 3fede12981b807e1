import type { EventColumns, Gap, Row } from './trace';

export interface LossMark {
  cpu: number;
  count: number | null;
  /** How many events had been read when the mark was met. */
  beforeRow: Row;
}

/** Turns each mark into the time between its CPU's neighbouring events in the file. */
export function gapsOf(marks: LossMark[], events: EventColumns, durationNs: number): Gap[] {
  if (marks.length === 0) return [];
  const { cpu, time, count } = events;
  const gaps: Gap[] = [];
  const lastRow = new Int32Array(2 ** 16).fill(-1);
  const open = new Map<number, Gap>();
  let next = 0;
  for (let row = 0; row <= count; row++) {
    for (; next < marks.length && marks[next].beforeRow === row; next++) {
      const mark = marks[next];
      const known = open.get(mark.cpu);
      if (known) {
        if (mark.count !== null) known.count = (known.count ?? 0) + mark.count;
        continue;
      }
      const previousRow = lastRow[mark.cpu];
      const fromNs = previousRow < 0 ? 0 : time[previousRow];
      const { count: lost } = mark;
      const gap = {
        cpu: mark.cpu,
        fromNs,
        toNs: durationNs,
        count: lost,
        previousRow,
        nextRow: -1,
      };
      open.set(mark.cpu, gap);
      gaps.push(gap);
    }
    if (row === count) break;
    lastRow[cpu[row]] = row;
    const gap = open.size > 0 ? open.get(cpu[row]) : undefined;
    if (!gap) continue;
    open.delete(gap.cpu);
    Object.assign(gap, { toNs: time[row], nextRow: row });
    // Time went back, so the event before was in another buffer, and this one lost its beginning.
    if (gap.fromNs > gap.toNs) Object.assign(gap, { fromNs: 0, previousRow: -1 });
  }
  return gaps.sort((a, b) => a.fromNs - b.fromNs);
}
