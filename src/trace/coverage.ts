import type { GapCause } from '../base/coverage';
import type { Row, Trace } from './trace';

export const NO_ROW: Row = -1;

/** A time in which one CPU's events are missing. */
export interface Gap {
  cpu: number;
  fromNs: number;
  toNs: number;
  cause: GapCause;
  /** How many events are missing; null when the file does not say. */
  count: number | null;
  /** The CPU's last event before the gap and its first after it, or NO_ROW. */
  previousRow: Row;
  nextRow: Row;
}

/** What a recording saw, by the file's own account. Outside its gaps, a CPU was being recorded. */
export interface Coverage {
  /** By their start. */
  gaps: readonly Gap[];
  /** Only some tasks were recorded, so their switches in, and their wakeups, may be missing. */
  perTask: boolean;
}

export type OrderedEvents = Pick<Trace, 'events' | 'order' | 'durationNs' | 'cpuEventCounts'>;

/** The gap between two events of a CPU. NO_ROW stands for the trace's start, or its end. */
export function gapBetween(
  { events, durationNs }: OrderedEvents,
  cpu: number,
  [previousRow, nextRow]: [Row, Row],
  cause: GapCause,
): Gap {
  const fromNs = previousRow === NO_ROW ? 0 : events.time[previousRow];
  const toNs = nextRow === NO_ROW ? durationNs : events.time[nextRow];
  return { cpu, fromNs, toNs, cause, count: null, previousRow, nextRow };
}

/** Each CPU's earliest or latest event. A CPU that has none is left out. */
export function outermostRows(
  { events, order, cpuEventCounts }: OrderedEvents,
  edge: 'start' | 'end',
  typeIds?: ReadonlySet<number>,
): Map<number, Row> {
  const rows = new Map<number, Row>();
  const isFound = new Uint8Array(cpuEventCounts.length);
  const cpuCount = cpuEventCounts.filter((count) => count > 0).length;
  for (let step = 0; step < order.length && rows.size < cpuCount; step++) {
    const row = order[edge === 'start' ? step : order.length - 1 - step];
    const cpu = events.cpu[row];
    if (isFound[cpu] !== 0 || typeIds?.has(events.type[row]) === false) continue;
    isFound[cpu] = 1;
    rows.set(cpu, row);
  }
  return rows;
}
