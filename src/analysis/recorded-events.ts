import type { EventKind, Tag } from '../trace/event-kind';
import { BLOCK_LENGTH } from '../trace/hot-loops';
import type { Row, Trace } from '../trace/trace';

/** By type. For an excerpt it is above 0 for all that was recorded, and so no figure to show. */
export const heldCounts = ({ excerpt, typeCounts }: Trace) => excerpt?.typeCounts ?? typeCounts;

/** For pairing events: an excerpt's `order` then has the outer ends of what crosses its edges. */
export const withOuterEnds = (trace: Trace): Trace =>
  trace.excerpt ? { ...trace, order: trace.excerpt.pairedOrder } : trace;

/** How many events of these kinds the trace holds, by `heldCounts`. */
export function countOf(trace: Trace, ...kinds: EventKind[]): number {
  const wanted = trace.types.filter(({ kind }) => kinds.includes(kind));
  return wanted.reduce((total, { id }) => total + heldCounts(trace)[id], 0);
}

/** It was being recorded, whether or not it ever fired. */
export const wasEnabled = (trace: Trace, kind: EventKind) =>
  countOf(trace, kind) > 0 ||
  (trace.facts.enabledEvents ?? []).some((name) => kind.pattern.test(name));

export const kindAt = ({ types, events }: Trace, row: Row) => types[events.type[row]].kind;

/** Each type's kind, for loops over all events. */
export const kindsByType = ({ types }: Trace) => types.map(({ kind }) => kind);

/** 1 for each type that has the tag. */
export const typesTagged = ({ types }: Trace, tag: Tag) =>
  Uint8Array.from(types, ({ kind }) => Number(kind.tags.includes(tag)));

/** Event counts by name, commonest first. */
export function countsByName(trace: Trace): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { id, name } of trace.types) {
    if (trace.typeCounts[id] > 0) counts.set(name, (counts.get(name) ?? 0) + trace.typeCounts[id]);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/**
 * Gives `visit` the rows of these kinds below `end`, in file order and a block at a time. It picks them
 * without a branch: kinds alternate, so one would often mispredict.
 */
export function visitRowsOf(
  trace: Trace,
  kinds: EventKind[],
  visit: (rows: Int32Array, count: number) => void,
  end = trace.events.count,
): void {
  const isWanted = Uint8Array.from(trace.types, ({ kind }) => Number(kinds.includes(kind)));
  const rows = new Int32Array(BLOCK_LENGTH);
  for (let start = 0; start < end; start += BLOCK_LENGTH) {
    const stop = Math.min(start + BLOCK_LENGTH, end);
    visit(rows, pickRows(trace.events.type, isWanted, start, stop, rows));
  }
}

function pickRows(type: Uint16Array, isWanted: Uint8Array, start: Row, end: Row, rows: Int32Array) {
  let count = 0;
  for (let row = start; row < end; row++) {
    rows[count] = row;
    count += isWanted[type[row]];
  }
  return count;
}
