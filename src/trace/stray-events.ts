import type { EventColumns, Row } from './trace';

/** Events on one CPU are out of order by microseconds at most, when an interrupt nests. */
const LEAST_JUMP_NS = 10e6;
/** How far in the file a CPU's neighbouring events are looked for. */
const SEARCH_ROWS = 256;
/** A damaged page stamp moves all the events of a page. */
const MAX_STRAY_RUN = 256;
/** The sound events must outnumber a stray run by this much. */
const LEAST_MAJORITY = 20;
/** With no order to break, a run is stray only this many times the others' span away, and over an hour. */
const ABSURD_SPANS = 1000;
const HOUR_NS = 3600e9;

/** The times of the row's nearest two events on the same CPU, in one direction of the file. */
function neighbourTimes({ time, cpu, count }: EventColumns, row: Row, step: 1 | -1): number[] {
  const times: number[] = [];
  const limit = step > 0 ? Math.min(row + SEARCH_ROWS, count) : Math.max(row - SEARCH_ROWS, -1);
  for (let other = row + step; other !== limit && times.length < 2; other += step) {
    if (cpu[other] === cpu[row]) times.push(time[other]);
  }
  return times;
}

/** Its CPU's events on both sides of it in the file are in order and close, and it is far from them. */
function isSpike(events: EventColumns, row: Row): boolean {
  const [before, first] = neighbourTimes(events, row, -1);
  const [after, last] = neighbourTimes(events, row, 1);
  if (!(first <= before && before <= after && after <= last)) return false;
  const jumpNs = Math.max(events.time[row] - last, first - events.time[row]);
  return jumpNs > Math.max(LEAST_JUMP_NS, last - first);
}

/** A few events at one end of the trace that lie further off than the rest is long. */
function strayRun(events: EventColumns, order: Uint32Array, direction: 1 | -1): Row[] {
  const { time, count } = events;
  const rowAt = (depth: number) => order[direction > 0 ? count - 1 - depth : depth];
  const longest = Math.min(MAX_STRAY_RUN, Math.floor(count / LEAST_MAJORITY));
  for (let length = longest; length > 0; length--) {
    const soundNs = time[rowAt(length)];
    const spanNs = Math.abs(soundNs - time[rowAt(count - 1 - longest)]);
    const jumpNs = Math.abs(time[rowAt(length - 1)] - soundNs);
    if (jumpNs <= Math.max(2 * spanNs, LEAST_JUMP_NS)) continue;
    const run = Array.from({ length }, (_, depth) => rowAt(depth));
    const isAmongSound = (row: Row, step: 1 | -1) =>
      neighbourTimes(events, row, step).some((ns) => direction * (ns - soundNs) <= 0);
    const breaksOrder = isAmongSound(Math.min(...run), -1) && isAmongSound(Math.max(...run), 1);
    if (breaksOrder || jumpNs > Math.max(ABSURD_SPANS * spanNs, HOUR_NS)) return run;
  }
  return [];
}

/**
 * Rows whose time is damaged, in file order. A CPU writes its events in time order, so one that
 * breaks out of it cannot be believed. `runStarts` are the rows at which time goes back.
 */
export function strayRows(events: EventColumns, order: Uint32Array, runStarts: Row[]): Row[] {
  const { time } = events;
  const spikes = runStarts
    .filter((row) => row > 0 && time[row - 1] - time[row] > LEAST_JUMP_NS)
    .flatMap((row) => [row - 1, row])
    .filter((row) => isSpike(events, row));
  const stray = new Set([...spikes, ...strayRun(events, order, 1), ...strayRun(events, order, -1)]);
  return [...stray].sort((a, b) => a - b);
}
