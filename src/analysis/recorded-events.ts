import { OFF_HEAP_BYTES } from '../trace/hot-loops';
import type { Role } from '../trace/known-events';
import type { Trace } from '../trace/trace';

/** How many events of these roles the trace holds. */
export function countOf(trace: Trace, ...roles: Role[]): number {
  const wanted = trace.types.filter(({ role }) => roles.includes(role));
  return wanted.reduce((total, { id }) => total + trace.typeCounts[id], 0);
}

/** Each type's role, for loops over all events. */
export function rolesByType(trace: Trace): Uint8Array {
  const roles = new Uint8Array(Math.max(trace.types.length, OFF_HEAP_BYTES));
  for (const { id, role } of trace.types) roles[id] = role;
  return roles;
}

/** Event counts by name, commonest first. */
export function countsByName(trace: Trace): [name: string, count: number][] {
  const counts = new Map<string, number>();
  for (const { id, name } of trace.types) {
    if (trace.typeCounts[id] > 0) counts.set(name, (counts.get(name) ?? 0) + trace.typeCounts[id]);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}
