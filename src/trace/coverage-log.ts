import type { GapCause } from '../base/coverage';
import { gapBetween, NO_ROW, outermostRows } from './coverage';
import type { Coverage, Gap, OrderedEvents } from './coverage';
import { UNKNOWN_CPU, type Row } from './trace';

/** A place in the file at which some of a CPU's events are missing. */
export interface LossMark {
  cpu: number;
  count: number | null;
  cause: GapCause;
  /** How many events had been read when the mark was met. */
  beforeRow: Row;
  /** The CPU's buffer ends here, so the gap lasts as long as the trace. */
  isFinal: boolean;
}

/** A claim about what lies before a CPU's first event, or after its last. */
export interface Edge {
  edge: 'start' | 'end';
  cause: GapCause;
  /** Left out, it holds for every CPU that has events. */
  cpu?: number;
  /** Where only some kinds of event share the buffer. */
  typeIds?: ReadonlySet<number>;
  /** The time of the last event that is missing, if known. From before the trace, it leaves no gap. */
  lastMissedAt?: number;
}

/** Where readers say what a recording did not see. */
export class CoverageLog {
  marks: LossMark[] = [];
  readonly edges: Edge[] = [];
  /** CPUs that the recorder was not asked to trace. */
  unselectedCpus: readonly number[] = [];
  perTask = false;

  addEdge(edge: Edge): void {
    const isSame = (other: Edge) =>
      other.edge === edge.edge &&
      other.cpu === edge.cpu &&
      other.lastMissedAt === edge.lastMissedAt;
    if (!this.edges.some(isSame)) this.edges.push(edge);
  }

  /** The rows, given in file order, are about to be taken out of the columns. */
  noteRemoved(rows: readonly Row[], cpus: Uint16Array): void {
    const holes = rows.map((row): LossMark => ({
      cpu: cpus[row],
      count: null,
      cause: 'unread',
      beforeRow: row,
      isFinal: false,
    }));
    this.marks = [...this.marks, ...holes.filter(({ cpu }) => cpu !== UNKNOWN_CPU)];
    this.marks.sort((a, b) => a.beforeRow - b.beforeRow);
    let removed = 0;
    for (const mark of this.marks) {
      while (rows[removed] < mark.beforeRow) removed++;
      mark.beforeRow -= removed;
    }
  }

  /** `goesOn` tells of a CPU whose events past an edge were left out by a filter, not by the recorder. */
  finish(trace: OrderedEvents, goesOn: (cpu: number, edge: Edge['edge']) => boolean): Coverage {
    const gaps = gapsAtMarks(this.marks, trace);
    for (const cpu of this.unselectedCpus) {
      gaps.push(gapBetween(trace, cpu, [NO_ROW, NO_ROW], 'unselected'));
    }
    const openAt = (end: 'previousRow' | 'nextRow') =>
      new Set(gaps.filter((gap) => gap[end] === NO_ROW).map(({ cpu }) => cpu));
    const isOpen = { start: openAt('previousRow'), end: openAt('nextRow') };
    const outermost = { start: outermostRows(trace, 'start'), end: outermostRows(trace, 'end') };
    for (const { edge, cause, cpu: only, typeIds, lastMissedAt = 0 } of this.edges) {
      if (lastMissedAt < 0) continue;
      const rows = typeIds ? outermostRows(trace, edge, typeIds) : outermost[edge];
      for (const cpu of only === undefined ? rows.keys() : [only]) {
        if (isOpen[edge].has(cpu) || goesOn(cpu, edge)) continue;
        const row = rows.get(cpu) ?? NO_ROW;
        const gap = gapBetween(trace, cpu, edge === 'start' ? [NO_ROW, row] : [row, NO_ROW], cause);
        isOpen[edge].add(cpu);
        if (gap.toNs > gap.fromNs) gaps.push(gap);
      }
    }
    return { gaps: gaps.sort((a, b) => a.fromNs - b.fromNs), perTask: this.perTask };
  }
}

/** Turns each mark into the time between its CPU's neighbouring events in the file. */
function gapsAtMarks(marks: LossMark[], trace: OrderedEvents): Gap[] {
  if (marks.length === 0) return [];
  const { cpu, time, count } = trace.events;
  const gaps: Gap[] = [];
  const lastRow = new Int32Array(2 ** 16).fill(NO_ROW);
  const open = new Map<number, Gap>();
  let next = 0;
  for (let row = 0; row <= count; row++) {
    for (; next < marks.length && marks[next].beforeRow === row; next++) {
      const mark = marks[next];
      let gap = open.get(mark.cpu);
      if (!gap) {
        gap = gapBetween(trace, mark.cpu, [lastRow[mark.cpu], NO_ROW], mark.cause);
        open.set(mark.cpu, gap);
        gaps.push(gap);
      }
      if (mark.count !== null) gap.count = (gap.count ?? 0) + mark.count;
      if (!mark.isFinal) continue;
      open.delete(mark.cpu);
      lastRow[mark.cpu] = NO_ROW;
    }
    if (row === count) break;
    lastRow[cpu[row]] = row;
    const gap = open.size > 0 ? open.get(cpu[row]) : undefined;
    if (!gap) continue;
    open.delete(gap.cpu);
    Object.assign(gap, { toNs: time[row], nextRow: row });
    // Time went back, so the event before was in another buffer, and this one lost its beginning.
    if (gap.fromNs > gap.toNs) Object.assign(gap, { fromNs: 0, previousRow: NO_ROW });
    if (gap.previousRow === NO_ROW && gap.cause === 'lost') gap.cause = 'overwritten';
  }
  return gaps;
}
