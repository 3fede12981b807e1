import type { EventKind, Tag } from '../trace/event-kind';
import type { Row, Trace } from '../trace/trace';

/** How many events of these kinds the trace holds. */
export function countOf(trace: Trace, ...kinds: EventKind[]): number {
  const wanted = trace.types.filter(({ kind }) => kinds.includes(kind));
  return wanted.reduce((total, { id }) => total + trace.typeCounts[id], 0);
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
